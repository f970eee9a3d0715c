//! Writes each event as a line, and hands it to its scenario.

use std::fmt::Write;
use std::sync::{Arc, Weak};

use cwt_core::exec::Notes;
use tracing::span::{Attributes, Id, Record};
use tracing::{Event, Subscriber};
use tracing_log::NormalizeEvent;
use tracing_subscriber::Layer;
use tracing_subscriber::field::RecordFields;
use tracing_subscriber::fmt::FormatFields;
use tracing_subscriber::fmt::format::{DefaultFields, Writer};
use tracing_subscriber::layer::Context;
use tracing_subscriber::registry::LookupSpan;

use super::{sole, work};

/// The layer that shows a scenario's `tracing` events under it when it fails.
///
/// cwt installs it, for what `RUST_LOG` names or else `DEBUG` and above, unless the program sets a global subscriber
/// in `main` or in a `#[before_all]` hook. Add it to that subscriber to keep the effect.
///
/// It needs the cargo feature `tracing`.
#[must_use]
pub fn tracing_layer<S: Subscriber + for<'a> LookupSpan<'a>>() -> impl Layer<S> {
    ScenarioLayer
}

struct ScenarioLayer;

/// What the layer keeps with each span.
struct SpanData {
    fields: String,
    /// The scenario that made the span, which the span carries into tasks on other threads. The link is weak, so that
    /// a task which outlives its scenario does not pile up lines that nobody reads.
    scenario: Weak<Notes>,
}

fn text_of(fields: impl RecordFields) -> String {
    let mut text = String::new();
    let _ = DefaultFields::new().format_fields(Writer::new(&mut text), fields);
    text
}

impl<S: Subscriber + for<'a> LookupSpan<'a>> Layer<S> for ScenarioLayer {
    fn on_new_span(&self, attributes: &Attributes<'_>, id: &Id, context: Context<'_, S>) {
        let notes = Notes::current().filter(|_| !work::is_shared_work());
        let data =
            SpanData { fields: text_of(attributes), scenario: notes.as_ref().map_or(Weak::new(), Arc::downgrade) };
        if let Some(span) = context.span(id) {
            span.extensions_mut().replace(data);
        }
    }

    fn on_record(&self, id: &Id, values: &Record<'_>, context: Context<'_, S>) {
        let more = text_of(values);
        if let Some(span) = context.span(id)
            && let Some(SpanData { fields, .. }) = span.extensions_mut().get_mut()
        {
            fields.extend((!fields.is_empty()).then_some(' '));
            fields.push_str(&more);
        }
    }

    fn on_event(&self, event: &Event<'_>, context: Context<'_, S>) {
        let of_span =
            || context.event_scope(event)?.find_map(|span| span.extensions().get::<SpanData>()?.scenario.upgrade());
        let Some(notes) = Notes::current().or_else(of_span).or_else(sole::inbox) else { return };
        // A `log` record has its real target in a field.
        let of_record = event.normalized_metadata();
        let metadata = of_record.as_ref().unwrap_or(event.metadata());
        let mut path = String::new();
        for span in context.event_scope(event).into_iter().flat_map(|scope| scope.from_root()) {
            let _ = match span.extensions().get::<SpanData>().filter(|data| !data.fields.is_empty()) {
                Some(data) => write!(path, "{}{{{}}}:", span.name(), data.fields),
                None => write!(path, "{}:", span.name()),
            };
        }
        path.extend((!path.is_empty()).then_some(' '));
        notes.trace(format!("{:>5} {path}{}: {}\n", metadata.level(), metadata.target(), text_of(event)));
    }
}
