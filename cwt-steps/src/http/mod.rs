//! Steps that send HTTP requests and check the responses.
//!
//! ```
//! use cwt::{Vars, when};
//! use cwt_steps::http::{self, Http};
//!
//! #[when("I look at the order")]
//! fn look(http: &mut Http, vars: &Vars) -> cwt_steps::Result {
//!     http::send(http, vars, "GET", "/orders/${id}")
//! }
//! ```

mod exchange;
mod requests;
mod responses;
mod state;
mod transcript;
mod url;

pub use self::exchange::Response;
pub use self::requests::{send, send_form, send_json, send_query, send_text, set_base_url, set_cookie, set_header};
pub use self::responses::{
    contains, does_not_contain, eventually_includes, header_is, includes, is, status_is, status_is_eventually,
};
pub use self::state::Http;
