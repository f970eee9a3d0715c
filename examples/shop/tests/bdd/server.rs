//! The one server that all scenarios share.

use std::net::{Ipv4Addr, SocketAddr};

use cwt::fixture;
use cwt_steps::Result;
use shop::Database;
use tempfile::TempDir;
use tokio::net::TcpListener;
use tokio::runtime::Handle;
use tokio::sync::oneshot;
use tokio::task::JoinHandle;

pub struct Server {
    pub address: SocketAddr,
    /// Dropping this tells the server to stop.
    keep_serving: Option<oneshot::Sender<()>>,
    task: JoinHandle<std::io::Result<()>>,
    /// Holds the database, and is deleted once the server has stopped.
    _folder: TempDir,
}

/// Runs when the first scenario needs the server. Port 0 lets any number of runs go side by side.
#[fixture(scope = run)]
async fn start_server() -> Result<Server> {
    let folder = TempDir::new()?;
    let router = shop::router(Database::open(&folder.path().join("shop.sqlite"))?);
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).await?;
    let address = listener.local_addr()?;
    let (keep_serving, stopped) = oneshot::channel();
    let serving = axum::serve(listener, router).with_graceful_shutdown(async { _ = stopped.await });
    Ok(Server { address, keep_serving: Some(keep_serving), task: tokio::spawn(serving.into_future()), _folder: folder })
}

/// cwt drops a run fixture at the end of the run, where it can still reach the runtime.
impl Drop for Server {
    fn drop(&mut self) {
        self.keep_serving = None;
        let ended = Handle::current().block_on(&mut self.task);
        ended.expect("the server does not panic").expect("the server stops cleanly");
    }
}
