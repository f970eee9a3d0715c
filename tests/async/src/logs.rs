//! Steps that write events and records.

use cwt::{before, before_all, fixture, step};
use tokio::sync::{mpsc, oneshot};
use tracing::{Instrument, Span, debug, field, info, info_span, trace};

#[step("{word} traces everywhere")]
async fn traces_everywhere(who: &str) {
    let say = |origin: &'static str| {
        let who = who.to_owned();
        async move { info!(who, "from {origin}") }
    };
    say("a step").await;
    tokio::spawn(say("a task").in_current_span()).await.unwrap();
    let inner = say("an inner task");
    let outer = async { tokio::spawn(inner.instrument(info_span!("inner"))).await.unwrap() };
    tokio::spawn(outer.instrument(info_span!("outer"))).await.unwrap();
    tokio::task::spawn_local(say("a local task")).await.unwrap();
    let span = Span::current();
    let who = who.to_owned();
    std::thread::spawn(move || span.in_scope(|| log::info!("from a thread who={who:?}"))).join().unwrap();
}

#[step("{word} traces with no span")]
async fn traces_bare(who: String) {
    let name = who.clone();
    tokio::spawn(async move { info!(who = name, "from a bare task") }).await.unwrap();
    std::thread::spawn(move || log::info!("from a bare thread who={who:?}")).join().unwrap();
}

#[step("a request is served")]
fn serves() {
    let span = info_span!("request", id = 7, user = field::Empty).entered();
    span.record("user", "ann");
    trace!("in detail");
    debug!(rows = 2, "served");
    log::warn!(target: "old_library", "a record \x1b[2J");
    log::trace!(target: "old_library", "a small record");
}

#[before(tags = "@traced")]
fn prepare() {
    info!("preparing");
}

#[before_all(tags = "@broken")]
fn begin() {
    info!("connecting");
    panic!("there is no database");
}

struct Server(mpsc::UnboundedSender<oneshot::Sender<()>>);

#[fixture(scope = run)]
fn server() -> Server {
    let (sender, mut requests) = mpsc::unbounded_channel::<oneshot::Sender<()>>();
    let serve = async move {
        while let Some(reply) = requests.recv().await {
            info!("somebody's request");
            reply.send(()).unwrap();
        }
    };
    tokio::spawn(serve.instrument(info_span!("server")).in_current_span());
    Server(sender)
}

#[step("the shared server is asked")]
async fn asks(server: &Server) {
    let (reply, answer) = oneshot::channel();
    server.0.send(reply).unwrap();
    answer.await.unwrap();
    info!("answered");
}
