use crate::assert_says;

mod building {
    use std::cell::RefCell;
    use std::rc::Rc;
    use std::sync::atomic::{AtomicU32, Ordering};

    use cwt::{assert_crosscheck_eq, crosscheck_eval, crosscheck_expect_error, fixture, step};

    use super::*;

    #[derive(Default)]
    struct Drops(Rc<RefCell<Vec<&'static str>>>);

    struct Server(AtomicU32);

    struct Client(u32, Rc<RefCell<Vec<&'static str>>>);

    struct Basket(Rc<RefCell<Vec<&'static str>>>);

    impl Drop for Client {
        fn drop(&mut self) {
            self.1.borrow_mut().push("client");
        }
    }

    impl Drop for Basket {
        fn drop(&mut self) {
            self.0.borrow_mut().push("basket");
        }
    }

    #[fixture(scope = run)]
    fn server() -> Server {
        cwt::log("the server is up");
        Server(AtomicU32::new(0))
    }

    #[fixture]
    async fn client(server: &Server, drops: &Drops) -> std::io::Result<Client> {
        Ok(Client(server.0.fetch_add(1, Ordering::SeqCst), Rc::clone(&drops.0)))
    }

    #[fixture]
    fn basket(client: &Client) -> Basket {
        Basket(Rc::clone(&client.1))
    }

    #[step("a basket")]
    fn a_basket(_: &mut Basket) {}

    #[test]
    fn a_fixture_takes_others_and_is_dropped_before_them() {
        let session = crosscheck_eval!(in self, "* a basket\n* a basket");
        let drops = session.read(|drops: &Drops| Rc::clone(&drops.0));
        // One client for each engine, from the one server.
        assert_crosscheck_eq!(session, |server: &Server| server.0.load(Ordering::SeqCst), 2);
        assert_crosscheck_eq!(session, |client: &Client| client.0 < 2, true);
        drop(session);
        assert_eq!(*drops.borrow(), ["basket", "client"]);
    }

    #[derive(Default)]
    struct Printer;

    #[fixture]
    fn printer() -> Result<Printer, &'static str> {
        Err("no cable")
    }

    #[step("a printer")]
    fn a_printer(_: &Printer) {}

    #[test]
    fn a_fixture_wins_over_default_is_lazy_and_can_fail() {
        crosscheck_eval!(in self, "* a basket");
        assert_says!(crosscheck_expect_error!(in self, "* a printer"), "while building `Printer`: no cable");
    }

    #[derive(Default)]
    struct Bomb;

    impl Drop for Bomb {
        fn drop(&mut self) {
            panic!("bang");
        }
    }

    #[step("a bomb")]
    fn a_bomb(_: &Bomb) {}

    #[test]
    fn a_panic_in_a_drop_is_a_failure() {
        assert_says!(
            crosscheck_expect_error!(in self, "* a bomb"),
            "[   FAILED    ] Teardown",
            "in the drop of `Bomb`: bang"
        );
    }
}

mod unusable {
    use cwt::{before_all, crosscheck_expect_error, fixture, step};

    use super::*;

    struct Hen;
    struct Egg;
    struct Twice;
    struct Bare;
    struct Shared;
    #[derive(Default)]
    struct Own;
    type Alias = Own;
    type Name = String;

    #[fixture]
    fn hen(_: &Egg) -> Hen {
        Hen
    }

    #[fixture]
    fn egg(_: &Hen) -> Egg {
        Egg
    }

    #[fixture]
    fn once() -> Twice {
        Twice
    }

    #[fixture]
    fn again() -> Twice {
        Twice
    }

    #[fixture(scope = run)]
    fn shared(_: &Own) -> Shared {
        Shared
    }

    #[step("a step")]
    fn greedy(_: &Bare, _: &mut Shared, _: &Own, _: &mut Alias, _: &Name) {}

    #[step("an unused step")]
    fn unused(_: &Bare) {}

    #[before_all]
    fn early(_: &cwt::Scenario) {}

    #[test]
    fn every_unusable_definition_is_named_before_anything_runs() {
        let error = crosscheck_expect_error!(in self, "* a step");
        assert!(!error.to_string().contains("`unused`"), "{error}");
        assert_says!(
            error,
            "in a cycle: `hen` at tests/execution/fixtures.rs:",
            " needs `egg` at",
            "the same type: `once` at",
            " and `again` at",
            "takes `Bare`, which has neither a fixture nor `Default`",
            "takes `Shared`, a run fixture, as `&mut`",
            "takes `Own`, which belongs to a scenario",
            "takes `Alias`, which another of its parameters takes too",
            "takes `Name`, a plain value",
            "takes `cwt::Scenario`, but runs outside any scenario",
        );
    }
}

mod scopes {
    use cwt::{Feature, crosscheck_expect_error, fixture, step};

    use super::*;

    #[derive(Default)]
    struct Calls;

    struct Schema;

    #[fixture(scope = feature)]
    fn schema(_: &Calls, _: &cwt::Scenario) -> Schema {
        Schema
    }

    #[cwt::before_all]
    fn too_early(_: &Schema, _: &Feature) {}

    #[step("a schema")]
    fn changes(_: &mut Schema) {}

    #[test]
    fn nothing_may_take_what_lives_less_long_or_change_what_is_shared() {
        assert_says!(
            crosscheck_expect_error!(in self, "* a schema"),
            "`Calls`, which belongs to a scenario, but serves a whole feature",
            "`cwt::Scenario`, but runs outside any scenario",
            "`Schema`, which belongs to a feature, but runs outside any",
            "`Feature`, but runs outside any feature",
            "a feature fixture, as `&mut`",
        );
    }
}

mod hosted {
    use std::sync::atomic::{AtomicU32, Ordering};

    use cwt::{assert_crosscheck_eq, crosscheck_eval, fixture, step};

    static OWNERS: AtomicU32 = AtomicU32::new(0);

    type Address = (u16, Option<String>);

    struct Owner;

    impl Drop for Owner {
        fn drop(&mut self) {
            OWNERS.fetch_sub(1, Ordering::SeqCst);
        }
    }

    #[fixture(hosted, scope = run)]
    fn server() -> (Address, Owner) {
        OWNERS.fetch_add(1, Ordering::SeqCst);
        ((80, None), Owner)
    }

    #[step("a server")]
    fn uses(_: &Address) {}

    #[test]
    fn both_engines_share_one_owner_until_the_session_ends() {
        let session = crosscheck_eval!(in self, "* a server");
        assert_crosscheck_eq!(session, |address: &Address| address.0, 80);
        assert_eq!(OWNERS.load(Ordering::SeqCst), 1);
        drop(session);
        assert_eq!(OWNERS.load(Ordering::SeqCst), 0);
    }
}

mod hosted_badly {
    use cwt::{crosscheck_expect_error, fixture, step};

    use super::*;

    struct Local;

    #[fixture(scope = run)]
    fn local() -> Local {
        Local
    }

    #[fixture(scope = run, hosted)]
    fn first(_: &Local) -> ([u8; 1], ()) {
        ([1], ())
    }

    #[fixture(scope = run, hosted)]
    fn second(_: Option<&[u8; 1]>, _: &cwt::Feature) -> ([u8; 2], ()) {
        ([1, 2], ())
    }

    #[step("a step")]
    fn changes(_: &mut [u8; 2], _: &[u8; 1]) {}

    #[test]
    fn a_hosted_fixture_takes_only_handles_and_is_never_changed() {
        assert_says!(
            crosscheck_expect_error!(in self, "* a step"),
            "takes `Local`, which belongs to one process, but is hosted for all of them",
            "as an `Option`, which a hosted fixture would always find empty",
            "takes `cwt::Feature`, but runs outside any feature",
            "the handle of a hosted fixture, as `&mut`",
        );
    }
}
