//! Reading `config.toml`.

use crate::folder::Folder;
use crate::transcript;

#[test]
fn with_no_config_the_error_shows_the_command_that_needs_none() {
    let _transcript = transcript::start();
    Folder::new().run("").exits(2);
    Folder::new().run("-c other.toml").exits(2);
}

#[test]
fn a_config_saved_by_notepad_loads() {
    let _transcript = transcript::start();
    let text = "\u{FEFF}out = 'kết quả'\r\n[[problem]]\r\ndir = 'Đề\\ROBOT'\r\ntype = \"robot\"";
    let utf16 = |bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(bytes).collect::<Vec<_>>();
    for bytes in [text.into(), utf16(u16::to_le_bytes), utf16(u16::to_be_bytes)] {
        let folder = Folder::with_mazes(&["set/Đề/ROBOT/a.inp"]);
        folder.write("set/config.toml", bytes);
        folder.run("-q -c set/config.toml run").exits(0);
        assert_eq!(folder.read("set/kết quả/ROBOT/a.out"), "2\n");
    }
}

#[test]
fn a_mistake_is_shown_with_its_line_and_a_way_out() {
    let _transcript = transcript::start();
    let cases = [
        "[[problem]]\ndir = 'p'\ntpye = 'robot'",
        "[[problem]]\ndir = 'p'\ntype = 'robto'",
        "[[problems]]\ndir = 'p'",
        "[problem]\ndir = 'p'",
        "[[problem]]\ndir = 'p'\nout = 'x'",
        "\n[[problem]]\ntype = 'robot'",
        "[[problem]]\ndir = \"data\\SUM\"",
        "[[problem]]\ndir = \"data\\tests\"",
        "[[problem]]\ndir = “p”",
        "jobs = 0",
        "[[problem]]\ndir = 'p'\nname = '../x'",
        "[[problem]]\ndir = 'p'\n[[problem]]\ndir = 'q/P'",
        "[[problem]]\ndir = 'gone'\ntype = 'robot'",
        "[[problem]]\ndir = 'p'",
        "",
    ];
    for config in cases {
        let folder = Folder::with_mazes(&["p/a.inp"]);
        folder.write("config.toml", config);
        folder.run("").exits(2);
        assert!(!folder.path("out").exists());
    }
}

#[test]
fn a_code_page_is_refused_unless_it_is_only_in_a_comment() {
    let _transcript = transcript::start();
    let folder = Folder::with_mazes(&["p/a.inp"]);
    folder.write("config.toml", b"# b\xE0i\n[[problem]]\ndir = 'p'\ntype = 'robot'\n");
    folder.run("").exits(0);
    folder.write("config.toml", b"[[problem]]\ndir = 'b\xE0i'\n");
    folder.run("").exits(2);
}
