use cwt::{Table, then, when};

#[derive(Default)]
struct Transposed(Vec<Vec<String>>);

#[when("the following table is transposed:")]
fn transpose(transposed: &mut Transposed, table: Table) {
    transposed.0 = table.transpose().raw().to_vec();
}

#[then("it should be:")]
fn compare(transposed: &Transposed, expected: Table) {
    assert_eq!(transposed.0, expected.raw());
}
