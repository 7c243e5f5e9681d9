//! `gen`.

use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;

use sha2::{Digest, Sha256};

use super::Sandbox;

/// Each line has the digests of an input and of its answers, as the first release wrote them, and
/// the arguments. They must never change.
const DIGESTS: &str = include_str!("gen-digests.txt");

#[test]
fn stored_seeds_repeat_with_either_source_of_answers() {
    let sandbox = Sandbox::new();
    for line in DIGESTS.lines() {
        let arguments = line.splitn(3, ' ').last().unwrap();
        for source in ["", "--reference"] {
            sandbox.ok(&format!("glyphmill gen {arguments} -o in --answers ans {source}"));
            let [input, answers] = ["in", "ans"].map(|name| Sha256::digest(sandbox.read(name)));
            assert_eq!(format!("{input:.16x} {answers:.16x} {arguments}"), line, "{source}");
        }
    }
}

#[test]
fn a_suite_keeps_the_names_and_bytes_of_its_first_files() {
    let sandbox = Sandbox::new();
    for (problem, digest) in [("words", "c4a4f1dbdbf286c9"), ("glyphs", "f1f57ed1a69a81e9")] {
        sandbox.ok(&format!("glyphmill gen --suite {problem} --problem {problem} --seed 1"));
        let files = sandbox.ok(&format!(
            "cd {problem}; export LC_ALL=C; grep '' sample/* secret/[01]* secret/2[0-6]*"
        ));
        assert_eq!(format!("{:.16x}", Sha256::digest(files)), digest);
    }
}

#[test]
fn a_used_folder_never_holds_two_suites_or_loses_other_files() {
    let sandbox = Sandbox::new();
    let suite = |folder, problem, seed| {
        format!("glyphmill gen --suite {folder} --problem {problem} --seed {seed}")
    };
    sandbox.ok(&suite("used", "glyphs", 1));
    sandbox.write("used/secret/99-mine.in", "mine");
    sandbox.ok(&suite("used", "glyphs", 2));
    sandbox.expect(&suite("used", "words", 3), 2, "belongs to a glyphs suite");
    sandbox.ok(&suite("fresh", "glyphs", 2));
    sandbox.ok("mv used/secret/99-mine.in .; diff -r used fresh");
    assert_eq!(sandbox.read("99-mine.in"), "mine");
}

#[test]
fn outputs_are_packed_by_their_extension() {
    let sandbox = Sandbox::new();
    // Several batches of blocks, at either number of threads.
    let generate = "glyphmill gen words-near-miss --seed 1 --size 9MB";
    sandbox.ok(&format!("{generate} -o in --answers ans"));
    for (extension, magic) in [("gz", &[0x1f, 0x8b]), ("zst", &[0x28, 0xb5])] {
        sandbox.ok(&format!(
            "{generate} -j 1 -o 1.{extension} --answers ans.{extension}
             {generate} -j 2 -o 2.{extension}
             cmp 1.{extension} 2.{extension}
             glyphmill solve 1.{extension} -o out.{extension}
             cmp out.{extension} ans.{extension}
             echo 0 | glyphmill solve -o empty.{extension}"
        ));
        let unpack = |name: &str| {
            let packed = std::fs::read(sandbox.path(&format!("{name}.{extension}"))).unwrap();
            assert!(packed.starts_with(magic));
            match extension {
                "gz" => std::io::read_to_string(flate2::read::MultiGzDecoder::new(&packed[..])),
                _ => std::io::read_to_string(zstd::Decoder::new(&packed[..]).unwrap()),
            }
            .unwrap()
        };
        assert!(unpack("1") == sandbox.read("in") && unpack("ans") == sandbox.read("ans"));
        assert_eq!(unpack("empty"), "");
    }
}

#[test]
fn a_closed_pipe_is_an_error_if_it_leaves_a_file_unwritten() {
    let sandbox = Sandbox::new();
    sandbox.write("old", "old");
    for (outputs, status) in [("--answers old", "2"), ("-o old --answers -", "2"), ("", "0")] {
        let ran = sandbox.run(&format!(
            "(glyphmill gen words-tiny --seed 1 --size 1GB {outputs} && echo 0 >status || echo $? >status) | head -1"
        ));
        assert_eq!(sandbox.read("status").trim(), status);
        assert_eq!(ran.err.contains("old was not written"), status == "2", "{}", ran.err);
        assert_eq!(sandbox.read("old"), "old");
    }
}

#[test]
fn a_suite_is_valid_and_sweeps_clean() {
    let sandbox = Sandbox::new();
    for (problem, probe) in [("words", "palindromes"), ("glyphs", "spirals")] {
        sandbox.ok(&format!("glyphmill gen --suite {problem} --problem {problem} --seed 1; ls {problem}/sample/*.in {problem}/secret/*-{probe}.ans"));
        sandbox.ok(&format!("glyphmill validate {problem}/*/*.in; glyphmill sweep {problem}"));
    }
}

#[test]
fn gen_prints_a_seed_that_repeats_the_file() {
    let sandbox = Sandbox::new();
    let ran = sandbox.run("glyphmill gen words-tiny");
    assert_eq!(sandbox.ok(&format!("glyphmill gen words-tiny --{}", ran.err.trim())), ran.out);
    let size: u64 = sandbox
        .ok("glyphmill gen glyphs-tiny --seed 1 --size 10MB | wc -c")
        .trim()
        .parse()
        .unwrap();
    assert!(size.abs_diff(10_000_000) < 200_000);
}

#[test]
fn a_non_blocking_output_is_waited_for() {
    let sandbox = Sandbox::new();
    let generate = "glyphmill gen words-max --seed 1 --size 20MB";
    let (reader, writer) = UnixStream::pair().unwrap();
    writer.set_nonblocking(true).unwrap();
    let mut child = sandbox.shell(generate).stdout(OwnedFd::from(writer)).spawn().unwrap();
    let text = std::io::read_to_string(reader).unwrap();
    assert!(child.wait().unwrap().success() && text == sandbox.ok(generate));
}
