"""Video files as people have them, and those that we write."""

import itertools
import shutil
import subprocess

import av
import cv2
import numpy as np
import pytest

from referee import InputError
from referee.video.decoding import Decoder
from referee.video.files import Video
from referee.video.frames import Frame
from referee.video.writing import VideoWriter
from tests.scenes import figures, watched

needs_ffmpeg = pytest.mark.skipif(not shutil.which("ffmpeg"), reason="ffmpeg makes these files")


def convert(source, target, *options, before=()):
    command = ["ffmpeg", "-v", "error", *before, "-i", source, *options, target]
    subprocess.run(list(map(str, command)), check=True)
    return target


@needs_ffmpeg
@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("10 fps.avi", "-r 10 -c:v mjpeg -q:v 4"),
        ("120.mkv", "-r 120 -preset ultrafast"),
        ("вечеринка 派对.gif", "-r 15"),
        ("browser.webm", "-c:v libvpx -deadline realtime -b:v 1M -live 1"),
        ("uneven.mp4", r"-vf select=not(between(mod(n\,9)\,1\,2))*(lt(t\,3)+mod(n\,2)) -vsync vfr"),
        ("portrait.mp4", "-vf pad=iw:1518:0:500 -preset ultrafast"),
        ("red light.mp4", "-vf colorchannelmixer=gg=0.22:bb=0.2"),
        (
            "dim.mp4",
            "-vf lutrgb=r=val/3:g=val/3:b=val/3,format=yuv420p,noise=alls=6:allf=t",
        ),
    ],
)
def test_files_as_people_have_them_give_the_clean_result(
    reader, duel_video, tmp_path, name, options
):
    video = Video(convert(duel_video, tmp_path / name, *options.split()))
    rounds = watched(reader, video.frames(), 2)
    assert [figures(played) for played in rounds] == ["paper rock", "spock scissors"]
    assert [played.time for played in rounds] == pytest.approx([2, 5.5], abs=0.15)
    assert not video.is_cut_short()


@needs_ffmpeg
def test_a_phones_rotation_tag_is_honoured(duel_video, tmp_path):
    turned = convert(duel_video, tmp_path / "turned.mp4", "-t", 0.2, "-vf", "transpose=1")
    try:
        convert(turned, tmp_path / "phone.mov", "-c", "copy", before=["-display_rotation", 90])
    except subprocess.CalledProcessError:  # before FFmpeg 6
        convert(turned, tmp_path / "phone.mov", "-c", "copy", "-metadata:s:v", "rotate=90")
    upright, shown = (next(Video(p).frames()).image for p in (duel_video, tmp_path / "phone.mov"))
    assert np.abs(upright.astype(int) - shown).mean() < 5
    assert_grey_is_that_of_the_colours(tmp_path / "phone.mov")


def assert_grey_is_that_of_the_colours(path):
    frame = next(Video(path).frames())
    size, grey, in_colour = frame.size, frame.small_grey(), Frame(0, frame.image)
    assert size == in_colour.size
    assert cv2.absdiff(grey, in_colour.small_grey()).mean() < 2.5


@needs_ffmpeg
@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("usual.mp4", "-pix_fmt yuv420p"),
        ("full range.avi", "-c:v mjpeg -q:v 2"),
        ("odd.mkv", "-vf scale=501:283 -pix_fmt yuv444p"),
        ("ten bits.mkv", "-c:v ffv1 -pix_fmt yuv420p10le"),
    ],
)
def test_a_frames_grey_is_had_without_its_colours(duel_video, tmp_path, name, options):
    assert_grey_is_that_of_the_colours(
        convert(duel_video, tmp_path / name, "-t", 0.2, *options.split())
    )


@needs_ffmpeg
@pytest.mark.parametrize("beats", [["--beats", "2"], ["--beats", "2,5.5"], []])
def test_a_file_cut_short_gives_its_rounds_and_a_warning(cli, duel_video, tmp_path, beats):
    path = convert(duel_video, tmp_path / "cut.avi", "-c:v", "mjpeg", "-q:v", 4)
    path.write_bytes(path.read_bytes()[: path.stat().st_size * 2 // 3])
    ran = cli("watch", path, "--json", *beats)
    assert len(ran.json["rounds"]) == 1
    assert "cut short" in ran.err


@needs_ffmpeg
@pytest.mark.parametrize(
    ("codec", "first", "second", "name"),
    [
        ("h264", "-preset ultrafast", "-preset ultrafast -s 640x360", "smaller.mkv"),
        ("h264", "-preset ultrafast -s 640x360", "-preset ultrafast", "larger.mkv"),
        ("h264", "-preset ultrafast", "-preset ultrafast -vf crop=720:480", "narrower.mkv"),
        ("mjpeg", "-q:v 4 -pix_fmt yuvj422p", "-q:v 4 -pix_fmt yuvj420p", "pixels.avi"),
    ],
)
@pytest.mark.parametrize(("change", "beats"), [(3.6, None), (5.6, [2, 5.5])])
def test_a_picture_that_changes_midway(
    reader, duel_video, tmp_path, codec, first, second, name, change, beats
):
    parts = f"-t {change} {first}", f"-ss {change} {second}"
    with (tmp_path / "raw").open("wb") as raw:
        for n, part in enumerate(parts):
            raw.write(
                convert(duel_video, tmp_path / str(n), *part.split(), "-f", codec).read_bytes()
            )
    path = convert(raw.name, tmp_path / name, "-c", "copy", before=["-f", codec, "-framerate", 30])
    rounds = watched(reader, Video(path).frames(), 2, beats)
    assert [figures(played) for played in rounds] == ["paper rock", "spock scissors"]


@needs_ffmpeg
@pytest.mark.parametrize(
    ("name", "options", "step"),
    [
        ("bare.h264", "-r 60", 1 / 60),
        ("reordered.avi", "-c:v libx264 -bf 3", 1 / 30),
        ("colours.mp4", "-colorspace ycgco", 1 / 30),
        ("slow.mp4", "-r 0.5", 2),
    ],
)
def test_odd_files_keep_their_times(duel_video, tmp_path, name, options, step):
    video = Video(convert(duel_video, tmp_path / name, "-s", "160x90", *options.split()))
    assert np.diff([frame.time for frame in video.frames()]) == pytest.approx(step, abs=0.002)
    assert not video.is_cut_short()


@needs_ffmpeg
def test_joined_broadcasts_play_on(duel_video, tmp_path):
    options = "-t", 1, "-s", "160x90", "-output_ts_offset"
    parts = [convert(duel_video, tmp_path / f"{at}.ts", *options, at) for at in (500, 9000, 20)]
    (tmp_path / "joined.ts").write_bytes(b"".join(part.read_bytes() for part in parts))
    assert max(f.time for f in Video(tmp_path / "joined.ts").frames()) == pytest.approx(3, abs=0.1)


def test_av1(duel_video, tmp_path):
    if "libsvtav1" not in av.codecs_available:
        pytest.skip("this PyAV cannot make the file")
    pictures = [frame.image for frame in itertools.islice(Video(duel_video).frames(), 5)]
    with av.open(str(tmp_path / "av1.mp4"), "w") as file:
        stream = file.add_stream("libsvtav1", 30, width=854, height=480)
        for picture in (*pictures, None):
            file.mux(
                stream.encode(
                    (picture is not None and av.VideoFrame.from_ndarray(picture, "bgr24")) or None
                )
            )
    read = [frame.image for frame in Video(tmp_path / "av1.mp4").frames()]
    assert np.abs(np.array(read, int) - pictures).mean() < 5


@needs_ffmpeg
def test_sound_alone_and_a_playlist_are_no_video(duel_video, tmp_path):
    song = convert("sine=d=1", tmp_path / "song.mp4", before=["-f", "lavfi"])
    (tmp_path / "list.mp4").write_text("#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\nnone.ts\n")
    for path in (song, tmp_path / "list.mp4"):
        with pytest.raises(InputError, match="not a video"):
            Video(path)


def copy(source, path, seconds):
    writer = VideoWriter(path, sound=source)
    for frame in itertools.takewhile(lambda f: f.time < seconds, Video(source).frames()):
        writer.write(frame.time, frame.image)
    return writer


@needs_ffmpeg
@pytest.mark.parametrize("name", ["out.mp4", "out.mov", "out.mkv", "out.avi"])
def test_the_sources_sound_is_kept_in_step(duel_video, tmp_path, name):
    beep = r"-f lavfi -itsoffset 0.5 -i aevalsrc=between(t\,0.5\,0.7)*sin(3000*t):d=9"
    source = convert(
        duel_video, tmp_path / "heard.mkv", *beep.split(), "-c:v", "copy", "-c:a", "flac"
    )
    assert not Video(source).is_cut_short()
    copy(source, tmp_path / name, 2).close()
    with av.open(str(tmp_path / name)) as file:
        loud = [f.time for f in file.decode(audio=0) if np.abs(f.to_ndarray()).max() > 0.3]
    assert loud[0] - Video(tmp_path / name).start == pytest.approx(1.0, abs=0.05)


@needs_ffmpeg
@pytest.mark.parametrize("name", ["out.mp4", "out.mkv"])
def test_a_kill_loses_little_though_the_sound_has_ended(duel_video, tmp_path, name):
    source = convert(
        duel_video, tmp_path / "a.mp4", "-f", "lavfi", "-i", "sine=d=1", "-c:v", "copy"
    )
    writer = copy(source, tmp_path / name, 4.5)
    killed = shutil.copy(writer.path, tmp_path / f"killed-{name}")
    writer.close()
    assert max(frame.time for frame in Video(killed).frames()) > 3.4


def test_what_is_written_is_for_browsers_and_can_be_played_without_its_end(duel_video, tmp_path):
    writer = copy(duel_video, tmp_path / "out.mp4", 3.5)
    killed = shutil.copy(writer.path, tmp_path / "killed.mp4")
    writer.close()
    with av.open(str(killed)) as file:
        codec = file.streams.video[0].codec_context
        assert (codec.name, codec.pix_fmt) == ("h264", "yuv420p")
    assert max(frame.time for frame in Video(killed).frames()) > 2.5


@needs_ffmpeg
@pytest.mark.parametrize(
    ("name", "options", "skips"),
    [
        ("plain.mp4", "-g 15", True),
        ("open.mkv", "-x264-params open-gop=1:keyint=15", True),
        ("one keyframe.mp4", "-g 999", False),
        ("refreshed.mp4", "-x264-params intra-refresh=1:keyint=15", False),
        ("hevc.mov", "-c:v libx265 -x265-params keyint=15:log-level=0", True),
        ("mpeg4.mp4", "-c:v mpeg4 -bf 2", True),
        ("vp9.webm", "-c:v libvpx-vp9 -g 15 -deadline realtime", True),
        ("reordered.avi", "-c:v libx264 -bf 3 -g 15", False),
        ("broadcast.ts", "-g 15", False),
    ],
)
def test_jumping_ahead_gives_the_very_same_frames(duel_video, tmp_path, name, options, skips):
    path = convert(duel_video, tmp_path / name, "-s", "160x90", *options.split())
    stretches = [(1.9, 2.3), (2.45, 2.8), (4.1, 4.6), (6.52, 9)]
    whole = {
        f.time: f.image for f in Video(path).frames() if any(a <= f.time < b for a, b in stretches)
    }
    got = {}

    def needed_from():
        return next(start for start, end in stretches if max(got, default=0) < end)

    for frame in Video(path).frames(needed_from=needed_from):
        got[frame.time] = frame.image
    assert all(np.array_equal(image, got.get(time)) for time, image in whole.items())
    decoded = sum(1 for _ in Decoder(str(path)).frames(lambda: 6))
    assert (decoded < 90) == skips
