import pytest

from grammar.errors import BacklogError
from grammar.text.encoding import decode

WESTERN = "# Größe – café\n"


@pytest.mark.parametrize(
    ("text", "codec"),
    [
        *((WESTERN, codec) for codec in ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-32", "cp1252")),
        ("# Список задач\n\nПользователь может войти в систему и оплатить свой заказ.\n", "cp1251"),
        ("# 待办事项\n\n用户可以登录系统，并且使用银行卡支付自己的订单。\n", "gbk"),
    ],
)
def test_text_is_read_and_written_as_it_came(text, codec):
    found, encoding = decode(text.encode(codec), "f")
    assert (found, encoding.encode(found)) == (text, text.encode(codec))


def test_a_character_that_the_codec_lacks_becomes_an_entity():
    assert decode(WESTERN.encode("cp1252"), "f")[1].encode("é支") == b"\xe9&#25903;"


def test_a_stray_byte_in_utf_8_is_reported_at_its_line():
    with pytest.raises(BacklogError, match="f:2: byte 0xe9"):
        decode(WESTERN.encode() + b"caf\xe9\n", "f")
