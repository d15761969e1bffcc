//! Hands out memory for cells, and keeps their mark bits.
//!
//! Small cells live in aligned blocks of one size each. A block starts with one mark bit per 16 bytes, and those bits
//! double as the free list: a cell that the last collection did not mark is free. So nothing is ever swept, and dead
//! cells are not touched. The few cells that own Rust memory are listed in `finalizers`.
//!
//! Invariant: a small cell's address is a multiple of 16, and a large cell's is 8 more than one.
#![allow(unsafe_code)]

use std::alloc::{GlobalAlloc, Layout, System, alloc, dealloc, handle_alloc_error};
use std::cell::{Cell, RefCell};
use std::ptr::NonNull;

use super::Heap;

const GRANULE: usize = 16;
const BLOCK_BYTES: usize = 16 * 1024;
const BYTES_PER_WORD: usize = 64 * GRANULE;
const WORDS: usize = BLOCK_BYTES / BYTES_PER_WORD;
const BLOCKS_PER_CHUNK: usize = 16;
const SIZES: [usize; 16] = [16, 32, 48, 64, 80, 96, 112, 128, 160, 192, 256, 320, 400, 544, 768, 1072];
const LARGEST_SMALL: usize = SIZES[SIZES.len() - 1];
/// Small enough that a program with little live data stays in the processor's cache.
const MINIMUM_ALLOWANCE: usize = 2 << 20;
const POISON: u8 = 0xDB;
/// The system is trusted to have this much more.
const SMALL_REQUEST: usize = 32 << 20;

/// An allocation that fails ends the process, so a large one is tried first. Untouched, it costs no memory.
#[inline]
pub(crate) fn system_has_room(bytes: usize) -> bool {
    // It goes around the global allocator, which need not come back from a refusal.
    // SAFETY: the layout is not empty, and what is granted is freed at once with the same layout.
    let is_granted = |layout| unsafe {
        let memory = std::hint::black_box(System.alloc(layout));
        NonNull::new(memory).inspect(|_| System.dealloc(memory, layout)).is_some()
    };
    bytes <= SMALL_REQUEST || Layout::array::<u8>(bytes).is_ok_and(is_granted)
}

const CHUNK: Layout = match Layout::from_size_align(BLOCK_BYTES * BLOCKS_PER_CHUNK, BLOCK_BYTES) {
    Ok(layout) => layout,
    Err(_) => unreachable!(),
};

/// The size class for each size in granules.
const CLASS_OF: [u8; LARGEST_SMALL / GRANULE + 1] = {
    let mut classes = [0; LARGEST_SMALL / GRANULE + 1];
    let mut granules = 1;
    while granules < classes.len() {
        let previous = classes[granules - 1];
        classes[granules] = previous + (SIZES[previous as usize] < granules * GRANULE) as u8;
        granules += 1;
    }
    classes
};

/// For each size class, the mark bits at which a cell starts.
static CELL_STARTS: [[u64; WORDS]; SIZES.len()] = {
    let mut starts = [[0; WORDS]; SIZES.len()];
    let mut class = 0;
    while class < SIZES.len() {
        let mut offset = size_of::<Block>();
        while offset + SIZES[class] <= BLOCK_BYTES {
            starts[class][offset / BYTES_PER_WORD] |= 1 << (offset / GRANULE % 64);
            offset += SIZES[class];
        }
        class += 1;
    }
    starts
};

#[repr(C, align(64))]
struct Block {
    marks: [Cell<u64>; WORDS],
    heap: *const Heap,
}

/// Precedes a large cell. Its size, the same on every target, puts the cell 8 bytes past a multiple of 16.
#[repr(C)]
struct Large {
    heap: u64,
    bytes: u64,
    mark: Cell<u64>,
}

#[derive(Default)]
struct SizeClass {
    /// One bit for each free cell in the kilobyte at `base`.
    free: Cell<u64>,
    base: Cell<usize>,
    /// How many mark words of `blocks` have been used up since the last collection.
    cursor: Cell<usize>,
    blocks: RefCell<Vec<NonNull<Block>>>,
}

type Finalizer = (NonNull<u8>, unsafe fn(NonNull<u8>));

#[derive(Default)]
pub(super) struct Allocator {
    classes: [SizeClass; SIZES.len()],
    chunks: RefCell<Vec<NonNull<u8>>>,
    spare_blocks: RefCell<Vec<NonNull<Block>>>,
    large: RefCell<Vec<NonNull<Large>>>,
    finalizers: RefCell<Vec<Finalizer>>,
    live_bytes: Cell<usize>,
    new_bytes: Cell<usize>,
    /// How many new bytes make the next collection due.
    allowance: Cell<usize>,
}

impl Allocator {
    pub fn new() -> Allocator {
        let allocator = Allocator::default();
        allocator.allowance.set(MINIMUM_ALLOWANCE);
        allocator
    }

    pub fn clear_marks(&self) {
        for class in &self.classes {
            class.blocks.borrow().iter().flat_map(|&block| marks(block)).for_each(|word| word.set(0));
        }
    }

    /// Frees every cell that is not marked. `owned_bytes` is the Rust memory that the marked ones hold.
    pub fn free_unmarked(&self, owned_bytes: usize, limit: usize, poison: bool) {
        self.finalizers.borrow_mut().retain(|&(cell, finalize)| {
            let marked = is_marked(cell);
            if !marked {
                // SAFETY: the cell is dead but not yet reused, and is removed from the list here.
                unsafe { finalize(cell) }
            }
            marked
        });
        let mut live = owned_bytes + self.free_unmarked_large(poison);
        for (index, class) in self.classes.iter().enumerate() {
            class.blocks.borrow_mut().retain(|&block| {
                let cells: u32 = marks(block).iter().map(|word| word.get().count_ones()).sum();
                live += cells as usize * SIZES[index];
                if poison {
                    poison_free_cells(block, index);
                }
                if cells == 0 {
                    self.spare_blocks.borrow_mut().push(block);
                }
                cells != 0
            });
            class.free.set(0);
            class.cursor.set(0);
        }
        self.live_bytes.set(live);
        self.new_bytes.set(0);
        // Doubling keeps marking linear in what is allocated. Near the limit, look sooner.
        self.allowance.set(live.min(limit.saturating_sub(live).max(live / 4)).max(MINIMUM_ALLOWANCE));
    }

    fn free_unmarked_large(&self, poison: bool) -> usize {
        let mut live = 0;
        self.large.borrow_mut().retain(|&header| {
            // SAFETY: the list holds only allocations that `allocate_large` made and nothing has freed.
            unsafe {
                let bytes = header.as_ref().bytes as usize;
                let marked = header.as_ref().mark.replace(0) != 0;
                if marked {
                    live += bytes;
                } else {
                    if poison {
                        header.cast::<u8>().write_bytes(POISON, bytes);
                    }
                    dealloc(header.as_ptr().cast(), large_layout(bytes));
                }
                marked
            }
        });
        live
    }
}

impl Drop for Allocator {
    fn drop(&mut self) {
        self.clear_marks();
        self.free_unmarked(0, 0, false);
        for chunk in self.chunks.get_mut() {
            // SAFETY: each chunk was allocated with this layout.
            unsafe { dealloc(chunk.as_ptr(), CHUNK) }
        }
    }
}

impl Heap {
    /// Uninitialised memory, aligned to 8 bytes, which lives until a collection does not mark it.
    #[inline(always)]
    pub(super) fn allocate(&self, bytes: usize) -> NonNull<u8> {
        if bytes > LARGEST_SMALL {
            return self.allocate_large(bytes);
        }
        // The remainder changes nothing, but spares the bounds check below.
        let index = CLASS_OF[bytes.div_ceil(GRANULE)] as usize % SIZES.len();
        let class = &self.allocator.classes[index];
        let mut free = class.free.get();
        if free == 0 {
            free = self.find_free_cells(index);
        }
        class.free.set(free & (free - 1));
        let address = class.base.get() + free.trailing_zeros() as usize * GRANULE;
        // SAFETY: `base` is inside a block.
        unsafe { NonNull::new_unchecked(address as *mut u8) }
    }

    #[inline(never)]
    fn find_free_cells(&self, index: usize) -> u64 {
        let class = &self.allocator.classes[index];
        let mut blocks = class.blocks.borrow_mut();
        loop {
            let cursor = class.cursor.replace(class.cursor.get() + 1);
            if cursor / WORDS == blocks.len() {
                blocks.push(self.take_block());
            }
            let (block, word) = (blocks[cursor / WORDS], cursor % WORDS);
            let free = CELL_STARTS[index][word] & !marks(block)[word].get();
            if free != 0 {
                class.base.set(block.as_ptr() as usize + word * BYTES_PER_WORD);
                self.note_growth(free.count_ones() as usize * SIZES[index]);
                return free;
            }
        }
    }

    #[cold]
    fn take_block(&self) -> NonNull<Block> {
        let mut spare = self.allocator.spare_blocks.borrow_mut();
        // SAFETY: the blocks lie inside the new chunk, and a spare block holds no live cell.
        unsafe {
            let block = spare.pop().unwrap_or_else(|| {
                let chunk = NonNull::new(alloc(CHUNK)).unwrap_or_else(|| handle_alloc_error(CHUNK));
                self.allocator.chunks.borrow_mut().push(chunk);
                spare.extend((1..BLOCKS_PER_CHUNK).rev().map(|index| chunk.add(index * BLOCK_BYTES).cast()));
                chunk.cast()
            });
            block.write(Block { marks: Default::default(), heap: self });
            block
        }
    }

    #[inline(never)]
    fn allocate_large(&self, cell_bytes: usize) -> NonNull<u8> {
        let bytes = cell_bytes + size_of::<Large>();
        let layout = large_layout(bytes);
        self.note_growth(bytes);
        // SAFETY: the allocation has room for the header and then the cell.
        unsafe {
            let header = NonNull::new(alloc(layout)).unwrap_or_else(|| handle_alloc_error(layout)).cast::<Large>();
            header.write(Large { heap: self as *const Heap as u64, bytes: bytes as u64, mark: Cell::new(0) });
            self.allocator.large.borrow_mut().push(header);
            header.add(1).cast()
        }
    }

    /// Has `finalize` called with `cell` when the cell dies.
    pub(super) fn finalize_with(&self, cell: NonNull<u8>, finalize: unsafe fn(NonNull<u8>)) {
        self.allocator.finalizers.borrow_mut().push((cell, finalize));
    }

    /// Counts memory towards the next collection. A cell calls it when the Rust memory that it owns grows.
    #[inline]
    pub fn note_growth(&self, bytes: usize) {
        self.allocator.new_bytes.update(|total| total.saturating_add(bytes));
        if self.is_collection_due() {
            self.countdown.poll_in(0);
        }
    }

    #[inline]
    pub(crate) fn is_collection_due(&self) -> bool {
        self.allocator.new_bytes.get() > self.allocator.allowance.get()
    }

    /// What the last collection kept.
    pub fn live_bytes(&self) -> usize {
        self.allocator.live_bytes.get()
    }

    /// Brings the next collection forward until the system has room for all that may be needed up to its end. Says
    /// whether that was possible without collecting all the time.
    pub(crate) fn fit_allowance(&self, has_room: impl Fn(usize) -> bool) -> bool {
        // SAFETY: the list holds only allocations that nothing has freed.
        let largest = self.allocator.large.borrow().iter().map(|header| unsafe { header.as_ref() }.bytes).max();
        // An array grows by half into a new cell, and marking needs a worklist.
        let (regrown, allowance) = (largest.unwrap_or(0) as usize / 2 * 3, &self.allocator.allowance);
        while !has_room(allowance.get().max(regrown) + (self.live_bytes() + allowance.get()) / 3) {
            allowance.update(|bytes| bytes / 2);
            if allowance.get() < self.live_bytes() / 16 {
                return false;
            }
        }
        true
    }

    /// What has been allocated since the last collection.
    pub fn new_bytes(&self) -> usize {
        self.allocator.new_bytes.get()
    }
}

fn large_layout(bytes: usize) -> Layout {
    Layout::from_size_align(bytes, GRANULE).expect("sizes that a program chooses are checked first")
}

fn marks<'a>(block: NonNull<Block>) -> &'a [Cell<u64>; WORDS] {
    // SAFETY: blocks live as long as their allocator.
    unsafe { &block.as_ref().marks }
}

fn poison_free_cells(block: NonNull<Block>, class: usize) {
    for (word, marks) in marks(block).iter().enumerate() {
        let mut free = CELL_STARTS[class][word] & !marks.get();
        while free != 0 {
            let offset = word * BYTES_PER_WORD + free.trailing_zeros() as usize * GRANULE;
            // SAFETY: this is a whole cell of the block, and it is dead.
            unsafe { block.cast::<u8>().add(offset).write_bytes(POISON, SIZES[class]) };
            free &= free - 1;
        }
    }
}

/// The header of the block or large allocation that holds a cell.
enum Home<'a> {
    Block(&'a Block),
    Large(&'a Large),
}

#[inline(always)]
fn home_of<'a>(cell: NonNull<u8>) -> Home<'a> {
    let address = cell.as_ptr() as usize;
    // SAFETY: the file's invariant tells the two apart.
    unsafe {
        if address.is_multiple_of(GRANULE) {
            Home::Block(&*((address & !(BLOCK_BYTES - 1)) as *const Block))
        } else {
            Home::Large(&*(address as *const Large).sub(1))
        }
    }
}

#[inline(always)]
fn mark_bit<'a>(cell: NonNull<u8>) -> (&'a Cell<u64>, u64) {
    let granule = cell.as_ptr() as usize % BLOCK_BYTES / GRANULE;
    match home_of(cell) {
        Home::Block(block) => (&block.marks[granule / 64], 1 << (granule % 64)),
        Home::Large(large) => (&large.mark, 1),
    }
}

/// Marks a cell, and says whether it was unmarked.
#[inline(always)]
pub(super) fn mark(cell: NonNull<u8>) -> bool {
    let (word, bit) = mark_bit(cell);
    word.replace(word.get() | bit) & bit == 0
}

#[inline]
pub(super) fn is_marked(cell: NonNull<u8>) -> bool {
    let (word, bit) = mark_bit(cell);
    word.get() & bit != 0
}

/// Lets a string flatten itself, and an object grow, without being handed the VM.
#[inline]
pub(super) fn heap_of<'a>(cell: NonNull<u8>) -> &'a Heap {
    let heap = match home_of(cell) {
        Home::Block(block) => block.heap,
        Home::Large(large) => large.heap as *const Heap,
    };
    // SAFETY: a heap outlives its cells and never moves.
    unsafe { &*heap }
}
