use crate::assert_says;

mod usable {
    use std::net::Ipv4Addr;
    use std::str::FromStr;

    use cwt::{
        Parameter, Status, assert_crosscheck_eq, assert_crosscheck_return, crosscheck_eval, crosscheck_expect_error,
        step,
    };

    use super::*;

    #[derive(Debug, Parameter)]
    #[param(name = "route", regex = "^(?<from>[A-Z]{3})-([A-Z]{3})$")]
    struct Route(String);

    impl FromStr for Route {
        type Err = String;

        fn from_str(text: &str) -> Result<Self, String> {
            if text[..3] == text[4..] { Err("it goes nowhere".into()) } else { Ok(Self(text.to_owned())) }
        }
    }

    #[derive(Debug, Parameter)]
    enum Colour {
        Dark,
        DarkRed,
        #[param(name = "off-white")]
        Cream,
    }

    cwt::parameter!(Ipv4Addr, name = "ip", regex = r"\d+(\.\d+){3}");

    #[derive(Default)]
    struct Seen(String);

    #[step("{route} then {route} with {int} bags")]
    fn flights(seen: &mut Seen, first: Route, second: Route, bags: u8) {
        seen.0 = format!("{} {} {bags}", first.0, second.0);
    }

    #[step("a {colour} router at {ip}")]
    fn router(seen: &mut Seen, colour: Colour, address: Ipv4Addr) {
        seen.0 = format!("{colour:?} {:?}", address.octets());
    }

    #[step("{planet} is closed")]
    fn dropped(_: String) {}

    #[test]
    fn inner_groups_never_shift_other_arguments() {
        let session = crosscheck_eval!(in self, "* LHR-CDG then CDG-FCO with 2 bags");
        assert_crosscheck_eq!(session, |seen: &Seen| seen.0.clone(), "LHR-CDG CDG-FCO 2");
        assert_says!(
            crosscheck_expect_error!(in self, "* LHR-LHR then CDG-FCO with 2 bags"),
            "\"LHR-LHR\"",
            "Route`: it goes nowhere"
        );
    }

    #[test]
    fn plain_enums_and_foreign_types_are_parameters() {
        for (word, variant) in [("dark", "Dark"), ("Dark Red", "DarkRed"), ("off-white", "Cream")] {
            let session = crosscheck_eval!(in self, format!("* a {word} router at 10.0.0.1"));
            assert_crosscheck_eq!(session, |seen: &Seen| seen.0.clone(), format!("{variant} [10, 0, 0, 1]"));
        }
        assert_crosscheck_return!(in self, "* a green router at 10.0.0.1", Status::Undefined);
    }

    #[test]
    fn a_definition_with_an_unknown_type_is_dropped() {
        assert_crosscheck_return!(in self, "* Mars is closed", Status::Undefined);
    }
}

mod twice {
    use super::*;

    cwt::parameter!(u8, name = "size", regex = "[0-9]");
    cwt::parameter!(u16, name = "size", regex = "[0-9]+");
    cwt::parameter!(u32, name = "int", regex = "[0-9]+");

    #[cwt::step("a step")]
    fn a_step() {}

    #[test]
    fn a_name_defined_twice_is_refused() {
        let error = cwt::crosscheck_expect_error!(in self, "* a step");
        assert_says!(
            error,
            "`{size}` is defined twice: at tests/execution/parameters.rs:",
            "`{int}` is defined twice: by Cucumber"
        );
    }
}
