//! A fixed job that shows how fast the machine is just now. Changing it would make every saved
//! record look like another machine's, so it uses none of the solver's code.

use std::hint::black_box;

const LETTERS: usize = 4 << 20;

/// Does on each of `threads` threads what plain solutions do: fills fresh memory, and searches it
/// with branches that are hard to predict.
pub(crate) fn run(threads: u16) -> anyhow::Result<()> {
    std::thread::scope(|scope| {
        for _ in 1..threads {
            std::thread::Builder::new().spawn_scoped(scope, search)?;
        }
        search();
        Ok(())
    })
}

fn search() {
    let mut state = black_box(1u64);
    let letters = Vec::from_iter((0..LETTERS).map(|_| {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (state >> 60) as u8
    }));
    for word in letters.chunks(8).take(3) {
        let common = |at: &[u8]| at.iter().zip(black_box(word)).take_while(|(a, b)| a == b).count();
        black_box(letters.windows(8).map(common).sum::<usize>());
    }
}
