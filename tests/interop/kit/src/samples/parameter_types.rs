use cwt::{Parameter, given};

#[derive(Parameter)]
#[param(name = "flight", regex = "([A-Z]{3})-([A-Z]{3})")]
struct Flight {
    from: String,
    to: String,
}

impl std::str::FromStr for Flight {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (from, to) = text.split_once('-').ok_or("expected two airports")?;
        Ok(Self { from: from.into(), to: to.into() })
    }
}

#[given("{flight} has been delayed")]
fn delayed(flight: Flight) {
    assert_eq!([flight.from, flight.to], ["LHR", "CDG"]);
}
