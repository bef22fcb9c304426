from farside.supervisor.logs import OLD_LOGS_MAX, LogFile


def test_rotation_bounds_the_files_and_keeps_the_newest_lines_whole(tmp_path):
    log = LogFile(tmp_path / "match-1.log", bytes_max=100)
    text = b"".join(b"line %d\n" % number for number in range(500))
    for start in range(0, len(text), 25):
        log.write(text[start : start + 25])

    files = [path.read_bytes() for path in sorted(tmp_path.iterdir(), reverse=True)]

    assert len(files) == 1 + OLD_LOGS_MAX
    assert all(len(each) <= 125 and each.startswith(b"line") for each in files)
    assert text.endswith(b"".join(files))


def test_the_last_line_survives_a_log_that_cant_be_written(tmp_path):
    log = LogFile(tmp_path / "gone" / "gateway.log")
    log.write(b'starting\n{"level": "error", "message": "No room."}\n\n')

    assert log.take_last_line() == "No room."
    assert log.take_last_line() == ""
