import codecs
import subprocess
import sys
from pathlib import Path

import pytest

from grammar.errors import BacklogError
from grammar.text.encoding import decode

WESTERN = "# Größe – café\n"
POLISH = "- [ ] S-1: Zmiana hasła\n- [ ] S-2: Płatność kartą\n"
ASCII_PAGES = "- [ ] A story in plain letters\n" * 20_000
SAVED = [
    *((WESTERN, codec) for codec in ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")),
    ("\ufeff" + WESTERN, "utf-16-be"),
    (POLISH, "cp1250"),
    ("- [ ] S-1: Přihlášení uživatele\n", "cp1250"),
    ("- [ ] S-1: Şifre değiştirme\n", "cp1254"),
    ("# Список задач\n\nПользователь может войти в систему и оплатить свой заказ.\n", "cp1251"),
    ("# 待办事项\n\n用户可以登录系统，并且使用银行卡支付自己的订单。\n", "gbk"),
]


@pytest.mark.parametrize(("text", "codec"), SAVED)
def test_text_is_read_and_written_as_it_came(text, codec):
    found, encoding = decode(text.encode(codec), "f")
    assert (found, encoding.encode(found)) == (text.removeprefix("\ufeff"), text.encode(codec))


@pytest.mark.parametrize(("text", "codec"), SAVED)
@pytest.mark.parametrize("edited", ["plain\n", "Ã©\n"])
def test_a_former_result_s_codec_reads_the_edited_file_alike(text, codec, edited):
    encoding = decode(text.encode(codec), "f")[1]
    assert decode(encoding.encode(edited), "f", encoding.codec)[1] == encoding


@pytest.mark.parametrize("codec", ["utf-8", "cp1250"])
def test_the_first_accent_may_come_late(codec):
    assert decode((ASCII_PAGES + POLISH).encode(codec), "f")[0].endswith(POLISH)


@pytest.mark.parametrize(("saved", "named"), [("utf-8", "utf-8-sig"), ("utf-16-le", "utf-16"), ("utf-8-sig", "cp1250")])
def test_a_named_codec_neither_adds_a_mark_nor_overrules_one(saved, named):
    text, encoding = decode(POLISH.encode(saved), "f", named)
    assert (text, encoding.encode(text)) == (POLISH, POLISH.encode(saved))


def test_a_character_that_the_codec_lacks_becomes_an_entity():
    assert decode(WESTERN.encode("cp1252"), "f")[1].encode("é支") == b"\xe9&#25903;"


@pytest.mark.parametrize(
    ("data", "codec", "says"),
    [
        (WESTERN.encode() + b"caf\xe9\n", None, "f:2: byte 0xe9 is not valid utf-8"),
        (b"caf\xe9\n" + WESTERN.encode(), None, "f:1: byte 0xe9 is not valid utf-8"),
        (codecs.BOM_UTF8 + b"\ncaf\xe9\n", None, "f:2: byte 0xe9 is not valid utf-8"),
        (POLISH.encode("cp1250"), "utf-8", "f:1: byte 0xb3 is not valid utf-8"),
        (b"\xfb\xfc\n", "cp932", "cp932 could not be saved again as it is"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", None, "binary"),
        (bytes(range(256)) * 8, None, "binary"),
        (b"text\0with a zero\n", None, "binary"),
    ],
)
def test_what_cannot_be_read_is_refused(data, codec, says):
    with pytest.raises(BacklogError, match=says):
        decode(data, "f", codec)


def test_the_setting_overrules_the_guess(backlogc):
    stories = "- [ ] S-1: Śledzenie przesyłki\n- [ ] S-2: Płatność kartą\n"
    Path("backlog.md").write_bytes(stories.encode("iso-8859-2"))
    Path("backlogc.yaml").write_text("encoding: ISO-8859-2\n")
    assert "Śledzenie przesyłki" in backlogc("list", status=0).stdout
    backlogc("set", "S-2", "--title", "Wyjście", status=0, text=False)
    assert Path("backlog.md").read_bytes() == stories.replace("Płatność kartą", "Wyjście").encode("iso-8859-2")


def test_utf_8_is_read_without_importing_the_detector():
    program = "import sys, grammar.text.encoding as e; e.decode(b'\\xc3\\xa9', 'f'); sys.exit('chardet' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", program]).returncode == 0
