//! Checks of the settings that several methods have.

use lexmap_core::error::{BadSetting, Result, require};
use lexmap_core::progress::Progress;

pub(crate) fn at_least_one(key: &str, value: Option<usize>) -> Result<(), BadSetting> {
    require!(value != Some(0), "mapping.{key}", "must be at least 1");
    Ok(())
}

pub(crate) fn positive(key: &str, value: f64) -> Result<(), BadSetting> {
    require!(value > 0.0 && value.is_finite(), "mapping.{key}", "must be above 0, not {value}");
    Ok(())
}

pub(crate) fn not_negative(key: &str, value: f64) -> Result<(), BadSetting> {
    require!(value >= 0.0 && value.is_finite(), "mapping.{key}", "must be 0 or more, not {value}");
    Ok(())
}

/// How many of the components asked for can be had, with a warning if not all.
pub(crate) fn available_components(asked: usize, rank: usize, progress: &dyn Progress) -> usize {
    if asked > rank {
        progress.warn(&format!(
            "the seed pairs' rank ran out after {rank} of {asked} components; the fit stops there"
        ));
    }
    asked.min(rank)
}
