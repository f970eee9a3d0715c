//! One module for each sample of the Cucumber Compatibility Kit, named as its folder is.
//!
//! The reference streams fix each pattern, each failure's message and the order of the definitions.

mod all_statuses;
mod ambiguous;
mod attachments;
mod backgrounds;
mod cdata;
mod data_tables;
mod data_tables_doc_strings;
mod data_tables_with_expression;
mod doc_strings;
mod doc_strings_with_expression;
mod empty;
mod examples_tables;
mod examples_tables_attachment;
mod examples_tables_undefined;
mod examples_tables_undefined_multiple;
mod failedish_combinations;
mod global_hooks;
mod global_hooks_afterall_error;
mod global_hooks_attachments;
mod global_hooks_beforeall_error;
mod hooks;
mod hooks_attachment;
mod hooks_conditional;
mod hooks_named;
mod hooks_skipped;
mod hooks_undefined;
mod markdown;
mod minimal;
mod multiple_features;
mod multiple_features_reversed;
mod parameter_types;
mod pending;
mod pending_exception;
mod regular_expression;
mod retry;
mod retry_ambiguous;
mod retry_pending;
mod retry_undefined;
mod rules;
mod rules_backgrounds;
mod skipped;
mod skipped_exception;
mod skipped_failing_hook;
mod stack_traces;
mod test_run_exception;
mod undefined;
mod undefined_multiple;
mod unknown_parameter_type;
mod unused_steps;

/// A file of the sample, which runs in its own folder.
fn file(name: &str, media_type: &str) -> cwt::Attachment {
    cwt::Attachment::bytes(std::fs::read(name).expect("the sample has this file"), media_type)
}
