//! The procedural macros, each with an example.
//!
//! The examples are here because they need this crate, which `cwt-macros` cannot depend on. Rustdoc shows each
//! macro's own documentation after them.

/// Defines a step that sets the scene.
///
/// ```
/// #[derive(Default)]
/// struct Shelf {
///     books: u32,
/// }
///
/// #[cwt::given("a shelf with {int} book(s)")]
/// #[cwt::given(regex = r"^a shelf that holds (\d+)$")]
/// fn shelf_with(shelf: &mut Shelf, books: u32) {
///     shelf.books = books;
/// }
/// # cwt::crosscheck_eval!(in self, "Given a shelf with 1 book\nAnd a shelf that holds 2");
/// ```
///
pub use cwt_macros::given;

/// Defines a step that acts.
///
/// ```
/// #[derive(Default)]
/// struct Shelf {
///     titles: Vec<String>,
/// }
///
/// #[cwt::when("I shelve {string}")]
/// fn shelve(shelf: &mut Shelf, title: String) {
///     shelf.titles.push(title);
/// }
/// # cwt::crosscheck_eval!(in self, "When I shelve \"Emma\"");
/// ```
///
pub use cwt_macros::when;

/// Defines a step that checks the result.
///
/// ```
/// #[derive(Default)]
/// struct Shelf {
///     books: u32,
/// }
///
/// #[cwt::then("the shelf has {int} book(s)")]
/// fn shelf_has(shelf: &Shelf, expected: u32) {
///     assert_eq!(shelf.books, expected);
/// }
/// # cwt::crosscheck_eval!(in self, "Then the shelf has 0 books");
/// ```
///
pub use cwt_macros::then;

/// Defines a step that belongs to no keyword in particular.
///
/// ```
/// #[derive(Default)]
/// struct Calendar {
///     day: u32,
/// }
///
/// #[cwt::step("{int} day(s) go by")]
/// fn days_go_by(calendar: &mut Calendar, days: u32) {
///     calendar.day += days;
/// }
/// # cwt::crosscheck_eval!(in self, "Given 2 days go by\nThen 3 days go by");
/// ```
///
pub use cwt_macros::step;

/// Defines a hook that runs before each scenario.
///
/// ```
/// #[derive(Default)]
/// struct Visitor {
///     is_member: bool,
/// }
///
/// #[cwt::before(tags = "@member")]
/// fn sign_in(visitor: &mut Visitor) {
///     visitor.is_member = true;
/// }
/// # let session = cwt::crosscheck_eval!(in self, "@member\nScenario:\nGiven a visit");
/// # #[cwt::given("a visit")]
/// # fn visit() {}
/// # cwt::assert_crosscheck_eq!(session, |visitor: &Visitor| visitor.is_member, true);
/// ```
///
pub use cwt_macros::before;

/// Defines a hook that runs after each scenario.
///
/// ```
/// #[cwt::after]
/// fn explain(scenario: &cwt::Scenario) {
///     if scenario.failure().is_some() {
///         scenario.log("the server's log is in target/server.log");
///     }
/// }
/// ```
///
pub use cwt_macros::after;

/// Defines a hook that runs before each step.
///
/// ```
/// #[cwt::before_step(tags = "@verbose")]
/// fn announce(step: &cwt::Step) {
///     println!("starting: {}", step.text());
/// }
/// ```
///
pub use cwt_macros::before_step;

/// Defines a hook that runs after each step.
///
/// ```
/// #[derive(Default)]
/// struct Account {
///     balance: i64,
/// }
///
/// #[cwt::after_step(tags = "@no-overdraft")]
/// fn stays_in_credit(account: &Account) {
///     assert!(account.balance >= 0);
/// }
/// ```
///
pub use cwt_macros::after_step;

/// Defines a hook that runs before the first scenario.
///
/// ```
/// #[cwt::before_all(tags = "@printer")]
/// fn needs_a_printer() {
///     if std::env::var_os("PRINTER").is_none() {
///         cwt::skip!("PRINTER is not set");
///     }
/// }
/// ```
///
pub use cwt_macros::before_all;

/// Defines a hook that runs after the last scenario.
///
/// ```
/// use std::sync::atomic::{AtomicUsize, Ordering};
///
/// static OPEN_CONNECTIONS: AtomicUsize = AtomicUsize::new(0);
///
/// #[cwt::after_all]
/// fn nothing_has_leaked() {
///     assert_eq!(OPEN_CONNECTIONS.load(Ordering::SeqCst), 0);
/// }
/// ```
///
pub use cwt_macros::after_all;

/// Defines a function that builds state, in place of `Default`.
///
/// ```
/// use std::net::{TcpListener, TcpStream};
///
/// struct Server(TcpListener);
/// struct Client(TcpStream);
///
/// /// All scenarios share one server.
/// #[cwt::fixture(scope = run)]
/// fn server() -> std::io::Result<Server> {
///     TcpListener::bind("127.0.0.1:0").map(Server)
/// }
///
/// /// Each scenario has its own client.
/// #[cwt::fixture]
/// fn client(server: &Server) -> std::io::Result<Client> {
///     TcpStream::connect(server.0.local_addr()?).map(Client)
/// }
///
/// #[cwt::then("the client is connected")]
/// fn is_connected(client: &Client) {
///     assert!(client.0.peer_addr().is_ok());
/// }
/// # cwt::crosscheck_eval!(in self, "Then the client is connected");
/// ```
///
pub use cwt_macros::fixture;

/// Makes a type of your own a `{parameter}` of Cucumber Expressions.
///
/// ```
/// #[derive(cwt::Parameter)]
/// enum Binding {
///     Hardback,
///     Paperback,
/// }
///
/// #[derive(cwt::Parameter)]
/// #[param(name = "year", regex = r"\d{4}")]
/// struct Year(u16);
///
/// impl std::str::FromStr for Year {
///     type Err = std::num::ParseIntError;
///
///     fn from_str(text: &str) -> Result<Self, Self::Err> {
///         text.parse().map(Self)
///     }
/// }
///
/// #[cwt::given("a {binding} from {year}")]
/// fn book(binding: Binding, year: Year) {}
/// # cwt::crosscheck_eval!(in self, "Given a paperback from 1815");
/// ```
///
pub use cwt_macros::Parameter;

/// Makes a type from another crate a `{parameter}` of Cucumber Expressions.
///
/// ```
/// use std::net::SocketAddr;
///
/// cwt::parameter!(SocketAddr, name = "address", regex = r"[\d.]+:\d+");
///
/// #[cwt::then("{address} is local")]
/// fn is_local(address: SocketAddr) {
///     assert!(address.ip().is_loopback());
/// }
/// # cwt::crosscheck_eval!(in self, "Then 127.0.0.1:80 is local");
/// ```
///
pub use cwt_macros::parameter;
