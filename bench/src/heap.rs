//! The most heap that a call holds at once.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

thread_local! {
    static HELD: Cell<isize> = const { Cell::new(0) };
    static PEAK: Cell<isize> = const { Cell::new(0) };
}

struct Counting;

#[global_allocator]
static ALLOCATOR: Counting = Counting;

// SAFETY: it passes every call to the system's allocator.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        HELD.set(HELD.get() + layout.size() as isize);
        PEAK.set(PEAK.get().max(HELD.get()));
        // SAFETY: the caller's promises are the same.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        HELD.set(HELD.get() - layout.size() as isize);
        // SAFETY: the caller's promises are the same.
        unsafe { System.dealloc(pointer, layout) }
    }
}

pub struct Usage {
    /// The bytes that the result holds.
    pub kept: usize,
    /// The most bytes beyond those.
    pub working: usize,
}

pub fn usage<T>(call: impl FnOnce() -> T) -> (T, Usage) {
    let before = HELD.get();
    PEAK.set(before);
    let result = call();
    let (kept, working) = (
        (HELD.get() - before) as usize,
        (PEAK.get() - HELD.get()) as usize,
    );
    (result, Usage { kept, working })
}

#[cfg(test)]
mod tests {
    #[test]
    fn it_tells_scratch_from_the_result() {
        let (_, usage) = super::usage(|| std::hint::black_box(vec![1u8; 5000])[..300].to_vec());
        assert_eq!((usage.kept, usage.working), (300, 5000));
    }
}
