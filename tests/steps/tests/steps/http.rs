use crate::{fails, passes};

fn served(lines: &str) -> String {
    format!("I start `puppet serve ${{port}}`\nthe base URL is \"http://127.0.0.1:${{port}}/\"\n{lines}")
}

#[test]
fn a_variable_is_escaped_for_its_place() {
    passes(&served(
        r##"the variable x is a/b?c&d=é "#"
        I send GET "/p q/${x}?r=${x}"
        the response contains "GET /p%20q/a%2Fb%3Fc%26d%3D%C3%A9%20%22%23%22?r=a%2Fb"
        I send GET "/?a=1" with the query:
        | b c | ${x} |
        the response contains "GET /?a=1&b%20c=a%2Fb%3Fc%26d"
        I send PUT "/" with the form:
        | a | ${x} |
        | a | +    |
        the response contains "content-type: application/x-www-form-urlencoded"
        the response contains "%22%23%22&a=%2B"
        I send POST "/" with JSON:
        ```
        ["${x}", ${port}]
        ```
        the response includes:
        ```
        ["a/b?c&d=é \"#\"", ${port}]
        ```
        the request header "Content-Type" is "text/csv"
        I send DELETE "/" with text:
        ```
        ${x}
        ```
        the response is:
        ```
        DELETE /
        ${...}
        content-type: text/csv
        ${...}
        ${x}
        ```"##,
    ));
}

#[test]
fn headers_and_cookies_last_for_their_scenario_and_redirects_are_not_followed() {
    let first = r#"the cookie "theme" is "dark"
        the request header "X-A" is "1"
        I send POST "/login"
        I send GET "/moved"
        the status is 302
        the response header "location" is "${link:}"
        the response header "X-None" is ""
        I send GET "${link}"
        the response contains "GET /a%20b?c=d"
        the response contains "sid=hunter2"
        the response contains "theme=dark"
        the response contains "x-a: 1"
        the request header "X-A" is ""
        I send GET "/"
        the response does not contain "x-a""#;
    let second = "I send GET \"/\"\nthe response does not contain \"cookie\"";
    passes(&format!("{}\nScenario: second\n{}", served(first), served(second)));
}

#[test]
fn only_a_request_that_changes_nothing_is_sent_again() {
    passes(&served(
        "I send GET \"/count\"\nthe status is eventually 200\nthe response eventually includes:\n```json\n{\"count\": 6}\n```",
    ));
    fails(&served("I send POST \"/count\"\nthe status is eventually 200"), &["a POST is never sent again"]);
}

#[test]
fn a_failure_shows_the_exchange_without_credentials() {
    let lines = r#"the variable secret is hunter2
        the request header "Authorization" is "Bearer ${secret}"
        the request header "X-Author" is "Ann"
        I send POST "/login" with JSON:
        ```
        { "user": "Ann", "pass": "${secret}", "authCodes": [{ "a": "${secret}" }] }
        ```
        the status is 201"#;
    let shown = [
        "the status is 200 OK, and not 201",
        "> POST http://127.0.0.1:",
        "authorization: ***",
        "x-author: Ann",
        "< 200 OK",
    ];
    let printed = fails(&served(lines), &shown);
    assert_eq!(printed.matches("hunter2").count(), 1, "only the step that sets it has it:\n{printed}");

    let lines =
        "the variable secret is hunter2\nI send GET \"http://ann:${secret}@127.0.0.1:${port}/?api_key=${secret}&a=b\"";
    let printed = fails(lines, &["http://***@127.0.0.1", "api_key=***&a=b has failed: the connection was refused"]);
    assert_eq!(printed.matches("hunter2").count(), 1, "{printed}");
}

#[test]
fn what_cannot_be_compared_gives_a_clear_failure() {
    fails(&served("there is little time\nI send GET \"/hang\""), &["no complete response after 0.2 s"]);
    fails(&served("I send GET \"/huge\""), &["larger than 64 MiB"]);
    fails(
        &served("I send GET \"/binary\"\nthe response does not contain \"a\""),
        &["not UTF-8 text: it has 2 bytes, and image/png"],
    );
    fails(&served("I send GET \"/\"\nthe response is:\n```json\n{}\n```"), &["not valid JSON"]);
    fails(&served("I send GET \"/\"\nthe response header \"a\" is \"b\""), &["has no header `a`"]);
    fails(&served("I send GET \"https://127.0.0.1:${port}\""), &["https needs TLS"]);
    fails("I send GET \"/\"", &["there is no base URL"]);
    fails("the status is 200", &["there is no response"]);
}
