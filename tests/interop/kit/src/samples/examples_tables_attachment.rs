use cwt::when;

#[when("a JPEG image is attached")]
fn attach_jpeg() {
    cwt::attach(super::file("cucumber.jpeg", "image/jpeg"));
}

#[when("a PNG image is attached")]
fn attach_png() {
    cwt::attach(super::file("cucumber.png", "image/png"));
}
