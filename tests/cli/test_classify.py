import json
import struct
import zlib

import numpy as np
import pytest
from PIL import Image

from referee import Figure
from referee.rules.figures import FIVE
from referee.synthetic.poses import model_pose
from referee.synthetic.render import SKINS, Finish, render
from referee.synthetic.skeleton import Build, joints, orientation


def hand(pose, turn=10, roll=0, size=(360, 480)):
    pose = model_pose(pose) if isinstance(pose, Figure) else pose
    picture = np.full((*size, 3), (225, 215, 205), np.uint8)
    view = orientation(roll, 0, turn)
    render(joints(pose, Build()), view, 90, Build(), Finish(SKINS[2])).paste(picture, 150, 180)
    return Image.fromarray(picture[..., ::-1])


def lines(ran):
    return [json.loads(line) for line in ran.out.splitlines()]


def named(ran):
    return [[each["figure"] for each in line["hands"]] for line in lines(ran)]


def test_a_folder_is_read_in_order_and_annotated(cli, tmp_path):
    (tmp_path / "in").mkdir()
    for n, figure in enumerate(FIVE):
        hand(figure, roll=-75 * (figure is Figure.LIZARD)).save(tmp_path / "in" / f"{n}.jpg")
    ran = cli("classify", "in", "--json", "--annotate", "out")
    assert named(ran) == [[figure] for figure in FIVE]
    x, y, width, height = lines(ran)[1]["hands"][0]["box"]
    assert x < 150 < x + width
    assert y < 180 < y + height
    assert len(list((tmp_path / "out").glob("*.jpg"))) == 5
    assert named(cli("classify", "in", "--json", "--figures", 3))[3:] == [["paper"], [None]]


def test_every_way_of_saving_gives_the_same_figure_in_the_same_place(cli):
    picture, exif = hand(Figure.SCISSORS), Image.Exif()
    exif[0x0112] = 6
    picture.rotate(90, expand=True).save("exif.jpg", exif=exif)
    picture.convert("L").save("grey.png")
    picture.convert("RGBA").save("alpha.png")
    picture.convert("CMYK").save("cmyk.jpg")
    picture.convert("P").save("palette.gif")
    Image.fromarray(np.array(picture.convert("L"), np.uint16) * 257).save("deep.png")
    ran = cli("classify", ".", "--json")
    assert named(ran) == [["scissors"]] * 6
    boxes = {line["file"]: line["hands"][0]["box"] for line in lines(ran)}
    # The landmark network fits a grey hand a little differently from a coloured one.
    grey = [boxes.pop("grey.png"), boxes.pop("deep.png")]
    assert grey[0] == grey[1]
    assert np.ptp(list(boxes.values()), axis=0).max() < 20


def test_unreadable_files_are_named_and_do_not_stop_the_rest(cli, tmp_path):
    hand(Figure.ROCK).save("good.png")
    Image.new("RGB", (300, 200), "grey").save("wall.png")
    (tmp_path / "empty.jpg").touch()
    (tmp_path / "text.jpg").write_text("hello")
    header = b"IHDR" + struct.pack(">IIBBBBB", 60000, 60000, 8, 2, 0, 0, 0)
    chunk = struct.pack(">I", 13) + header + struct.pack(">I", zlib.crc32(header))
    (tmp_path / "huge.png").write_bytes(b"\x89PNG\r\n\x1a\n" + chunk + b"\0\0\0\0IDAT")
    ran = cli(
        "classify",
        "empty.jpg",
        "text.jpg",
        "gone.jpg",
        "huge.png",
        "wall.png",
        "good.png",
        "--json",
    )
    assert (ran.status, named(ran)) == (2, [[], [], [], [], [], ["rock"]])
    causes = ["empty.jpg is empty", "text.jpg is not", "gone.jpg does not", "huge.png is too large"]
    assert all(cause in ran.err for cause in causes)


def teach(tmp_path, poses):
    for figure, pose in poses.items():
        (tmp_path / "photos" / figure).mkdir(parents=True)
        for n, (turn, roll) in enumerate(((-20, 0), (0, 15), (20, -15))):
            hand(pose, turn, roll).save(tmp_path / "photos" / figure / f"{n}.png")


@pytest.fixture
def own_scissors():
    """Thumb and index finger, which is no figure to anyone else."""
    pose = model_pose(Figure.SCISSORS)
    pose.bends[1] = pose.bends[2]
    pose.thumb_tip[:] = [1.1, 0.7, 0.1]
    return pose


def test_a_profile_teaches_a_players_own_way_to_that_player_alone(
    cli, tmp_path, folder, own_scissors
):
    teach(tmp_path, {"rock": Figure.ROCK, "paper": Figure.PAPER, "scissors": own_scissors})
    ran = cli("calibrate", "--player", "../Julie", "--photos", "photos")
    assert (ran.status, ran.err) == (0, "")
    hand(own_scissors, 35, 8).save("new.png")
    hand(Figure.SPOCK).save("spock.png")
    assert named(cli("classify", "new.png", "--json")) == [[None]]
    adapted = cli("classify", "new.png", "spock.png", "--json", "--player", "../julie")
    assert named(adapted) == [["scissors"], ["spock"]]
    assert cli("classify", "new.png", "--player", "Sam").refused("Sam has no profile")
    assert [path.parent.name for path in folder.rglob("*.*")] == ["profiles"]


def test_two_figures_made_alike_bring_a_warning(cli, tmp_path):
    teach(tmp_path, {"paper": Figure.PAPER, "spock": Figure.PAPER, "rock": Figure.ROCK})
    warnings = cli("calibrate", "--player", "Sam", "--photos", "photos").err.splitlines()
    assert len(warnings) == 1
    assert "paper and Spock look alike" in warnings[0]
