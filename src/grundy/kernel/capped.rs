//! For Fibonacci Nim.

use super::Kernel;
use crate::error::Result;
use crate::grundy::{Values, ValuesByCap};
use crate::job::Job;
use crate::rules::Pile;

impl Kernel for ValuesByCap {
    fn extend(&mut self, values: &mut Values, len: usize, job: &Job) -> Result<()> {
        self.extend_to(len as u64 - 1, job)?;
        (values.len()..len).for_each(|size| values.push(self.get(Pile::new(size as u64)) as usize));
        Ok(())
    }

    fn work(&mut self, _: &Values, heaps: u64) -> u64 {
        heaps * 1_000
    }

    fn limit(&self) -> u64 {
        1_000_000
    }
}
