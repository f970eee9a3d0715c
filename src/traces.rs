//! Routes `tracing` events to the scenario that caused them.

use std::sync::Arc;

use cwt_core::exec::Notes;
use tracing::span::{Attributes, Id};
use tracing::{Event, Subscriber};
use tracing_subscriber::Layer;
use tracing_subscriber::filter::{LevelFilter, Targets};
use tracing_subscriber::fmt::FormatFields;
use tracing_subscriber::fmt::format::{DefaultFields, Writer};
use tracing_subscriber::layer::{Context, SubscriberExt};
use tracing_subscriber::registry::LookupSpan;

/// The layer that shows a scenario's `tracing` events under it when it fails.
///
/// cwt installs it, for what `RUST_LOG` names or else `DEBUG` and above, unless the program has set a global subscriber before
/// the run. Add it to that subscriber to keep the effect.
#[must_use]
pub fn tracing_layer<S: Subscriber + for<'a> LookupSpan<'a>>() -> impl Layer<S> {
    ScenarioLayer
}

pub(crate) fn install() {
    let chosen = std::env::var("RUST_LOG").ok().and_then(|directives| directives.parse().ok());
    let filter = chosen.unwrap_or_else(|| Targets::new().with_default(LevelFilter::DEBUG));
    let subscriber = tracing_subscriber::registry().with(tracing_layer().with_filter(filter));
    // It fails only if the program has chosen a subscriber of its own.
    let _ = tracing::subscriber::set_global_default(subscriber);
}

struct ScenarioLayer;

impl<S: Subscriber + for<'a> LookupSpan<'a>> Layer<S> for ScenarioLayer {
    /// A span remembers its scenario, so that it can carry it into a task on another thread.
    fn on_new_span(&self, _: &Attributes<'_>, id: &Id, context: Context<'_, S>) {
        if let (Some(notes), Some(span)) = (Notes::current(), context.span(id)) {
            span.extensions_mut().replace(notes);
        }
    }

    fn on_event(&self, event: &Event<'_>, context: Context<'_, S>) {
        let of_span = || context.event_scope(event)?.find_map(|span| span.extensions().get::<Arc<Notes>>().cloned());
        let Some(notes) = Notes::current().or_else(of_span) else { return };
        let mut text = format!("{:>5} {}: ", event.metadata().level(), event.metadata().target());
        let _ = DefaultFields::new().format_fields(Writer::new(&mut text), event);
        notes.trace(text + "\n");
    }
}
