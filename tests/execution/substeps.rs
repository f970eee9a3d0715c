use cwt::{crosscheck_expect_error, step, substep};

use crate::assert_says;

#[step("an inner part {word}")]
fn inner_part(deed: &str) -> Result<(), &'static str> {
    substep("log in", || ());
    substep("pay", || {
        substep("enter the card", || match deed {
            "panics" => panic!("declined"),
            "checks" => {
                cwt::check!(deed.is_empty());
                Ok(())
            }
            "errs" => Err("declined"),
            _ => Ok(()),
        })
    })?;
    assert_ne!(deed, "passes");
    Ok(())
}

#[test]
fn a_failure_names_its_substep() {
    for deed in ["panics", "checks"] {
        assert_says!(
            crosscheck_expect_error!(in self, format!("* an inner part {deed}")),
            "in the substep: pay > enter the card"
        );
    }
    assert_says!(
        crosscheck_expect_error!(in self, "* an inner part errs"),
        "the last substep was: pay > enter the card"
    );
    let outside = crosscheck_expect_error!(in self, "* an inner part passes").to_string();
    assert!(
        outside.contains("substep: log in") && !outside.contains("in the substep") && !outside.contains("last substep")
    );
}
