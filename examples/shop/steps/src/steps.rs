//! The definitions.

use bdd::{Attachment, DocString, Scenario, after, parameter, then, when};
use hyper::Method;

use crate::{Api, Result};

parameter!(Method, name = "method", regex = "GET|POST|PUT|PATCH|DELETE", description = "An HTTP method");

/// Sends a request. A doc string under the step is its body.
#[when("I {method} {word}")]
async fn send(api: &mut Api, method: Method, path: &str, body: Option<DocString>) -> Result {
    api.send(method, path, body.as_deref().unwrap_or_default().to_owned()).await?;
    Ok(())
}

#[then("the status is {int}")]
fn status_is(api: &Api, expected: u16) -> Result {
    let reply = api.last_reply()?;
    assert_eq!(reply.status, expected, "the body is: {}", reply.body);
    Ok(())
}

/// Compares as JSON, so spacing and the order of keys do not matter.
#[then("the reply is:")]
fn reply_is(api: &Api, expected: &DocString) -> Result {
    expected.assert_json(&api.last_reply()?.json()?);
    Ok(())
}

/// The `Option` keeps this hook from building a client for a scenario that had none.
#[after(name = "attach the last reply to a failure")]
fn attach_last_reply(scenario: &Scenario, api: Option<&Api>) {
    if scenario.status().is_failure()
        && let Some(Ok(reply)) = api.map(Api::last_reply)
    {
        scenario.attach(Attachment::text(&reply.body, "text/plain").named("last-reply.txt"));
    }
}
