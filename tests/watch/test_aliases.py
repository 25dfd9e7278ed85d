import pytest
from openpyxl import Workbook

from parcferme.settings.loading import SettingsError
from parcferme.settings.schema import Settings
from parcferme.watch.aliases import read_aliases

MAX, HINDI = "Max Verstappen", "मैक्स वेरस्टैपेन"
WANTED = {"max verstappen": (MAX, HINDI, "Mad Max")}


def read(path, text, encoding="utf-8"):
    path.write_bytes(text.encode(encoding))
    return read_aliases(Settings(aliases=str(path))).groups


@pytest.mark.parametrize(
    ("name", "text", "encoding"),
    [
        ("a.csv", f"{MAX},{HINDI},Mad Max,,\n", "utf-8"),
        ("a.csv", f"Name;Alias 1;Alias 2;Notes\r\n{MAX} ; {HINDI};Mad Max;a driver\r\n;;;\r\n", "utf-8-sig"),
        ("a.csv", f"alias,name\n{HINDI},{MAX}\nMad Max,max verstappen\n", "utf-8"),
        ("a.csv", f'# Drivers\nname,aliases\n{MAX},"{HINDI}, Mad Max"\n', "utf-8"),
        ("a.csv", f"name,aliases\n{MAX},{HINDI}; Mad Max\n", "utf-8"),
        ("a.csv", f"Drivers, 2026\n\nname,aliases\n{MAX},{HINDI}; Mad Max\n", "utf-8"),
        ("a.csv", f"Person,Other spellings\nname,aliases\n{MAX},{HINDI}; Mad Max\n", "utf-8"),
        ("a.txt", f"Name\tHindi\tNickname\r\n{MAX}\t{HINDI}\tMad Max\r\n", "utf-16"),
        ("a.toml", f'"{MAX}" = ["{HINDI}", "Mad Max"]\r\n', "utf-8-sig"),
        ("a.toml.txt", f'[aliases]\n"{MAX}" = ["{HINDI}", "Mad Max"]\n', "utf-8"),
        ("a.toml", f'["{MAX}"]\naliases = ["{HINDI}", "Mad Max"]\n', "utf-8"),
        ("a.toml", f'[[people]]\nname = "{MAX}"\naliases = ["{HINDI}", "Mad Max"]\n', "utf-8"),
    ],
)
def test_a_file_is_read_as_people_save_it(tmp_path, name, text, encoding):
    assert read(tmp_path / name, text, encoding) == WANTED


def test_a_workbook_is_read(tmp_path):
    book = Workbook()
    book.active.append([MAX, HINDI, "Mad Max"])
    book.save(tmp_path / "a.xlsx")
    assert read_aliases(Settings(aliases=str(tmp_path / "a.xlsx"))).groups == WANTED


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.csv", f"{MAX},V\nJos Verstappen,v\n", rf"both {MAX} \(line 1\) and Jos Verstappen \(line 2\)"),
        ("a.toml", '"A B" = "C D"\n"C D" = "E"\n', '"C D" is given to both A B and C D'),
        ("a.csv", "Sergio Pérez,Checo\n", "not UTF-8"),
        ("a.csv", f"{MAX},????? ??????\n", "line 1: .* lost its letters"),
        ("a.csv", "name,alias\n,Checo\n", "line 2: the name is missing"),
        ("a.toml", f'{MAX} = ["V"]\n', "line 1"),
        ("a.toml", f'"{MAX}" = 33\n', "must be a list of names"),
    ],
)
def test_a_fault_in_the_file_is_named(tmp_path, name, text, message):
    with pytest.raises(SettingsError, match=message):
        read(tmp_path / name, text, "cp1252")


def test_a_missing_file_is_an_error():
    with pytest.raises(SettingsError, match=r"nowhere\.csv cannot be read"):
        read_aliases(Settings(aliases="nowhere.csv"))
