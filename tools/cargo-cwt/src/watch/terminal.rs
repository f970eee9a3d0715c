//! Makes a terminal pass on each key at once, and puts it back as it was.
//!
//! Its output and its Ctrl-C are left alone, since cargo and the targets write to it.

#[cfg(unix)]
pub use self::unix::Terminal;

#[cfg(unix)]
mod unix {
    use std::io::{IsTerminal, stdin};
    use std::sync::Arc;
    use std::sync::atomic::{AtomicBool, Ordering};

    use rustix::termios::{self, LocalModes, OptionalActions, SpecialCodeIndex, Termios};

    pub struct Terminal {
        /// `None` means that there is no terminal, or this process is in its background.
        original: Option<Termios>,
        /// A shell sets the terminal up for itself after Ctrl-Z.
        is_resumed: Arc<AtomicBool>,
    }

    impl Terminal {
        pub fn take() -> Self {
            let original = is_in_foreground().then(|| termios::tcgetattr(stdin()).ok()).flatten();
            let terminal = Self { original, is_resumed: Arc::new(AtomicBool::new(true)) };
            let _ = signal_hook::flag::register(signal_hook::consts::SIGCONT, Arc::clone(&terminal.is_resumed));
            terminal.keep();
            terminal
        }

        /// A process in the background is stopped if it reads from its terminal.
        pub fn may_read(&self) -> bool {
            self.original.is_some() || !stdin().is_terminal()
        }

        /// Sets the terminal up again if this process has been suspended.
        pub fn keep(&self) {
            if self.is_resumed.swap(false, Ordering::SeqCst)
                && let Some(mut modes) = self.original.clone()
            {
                modes.local_modes.remove(LocalModes::ICANON | LocalModes::ECHO);
                modes.special_codes[SpecialCodeIndex::VMIN] = 1;
                modes.special_codes[SpecialCodeIndex::VTIME] = 0;
                set(&modes);
            }
        }
    }

    impl Drop for Terminal {
        fn drop(&mut self) {
            self.original.iter().for_each(set);
        }
    }

    fn is_in_foreground() -> bool {
        termios::tcgetpgrp(stdin()).is_ok_and(|group| group == rustix::process::getpgrp())
    }

    fn set(modes: &Termios) {
        if is_in_foreground() {
            // If this fails, a key only needs Enter after it.
            let _ = termios::tcsetattr(stdin(), OptionalActions::Now, modes);
        }
    }
}

/// Here a key needs Enter after it.
#[cfg(not(unix))]
pub struct Terminal;

#[cfg(not(unix))]
impl Terminal {
    pub fn take() -> Self {
        Self
    }

    pub fn may_read(&self) -> bool {
        true
    }

    pub fn keep(&self) {}
}
