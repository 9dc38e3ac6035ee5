"""One run of a game, in a window or not: where its input comes from, and what it leaves behind."""

import contextlib
import os
import random
from pathlib import Path
from typing import TYPE_CHECKING

from dsengine.errors import BadFileError, DsError
from dsengine.files import StrPath
from dsengine.input import Controls
from dsengine.input.replay import CHECK_EVERY, Replay, checksum
from dsengine.options import RunOptions
from dsengine.scene import SceneSource

if TYPE_CHECKING:
    from dsengine.console import Console


class Session:
    """Making one checks the options, quickly. Then `start`, `step` until `over`, and `finish`."""

    console: "Console"

    def __init__(
        self, scene: SceneSource, *, title: str, controls: Controls, options: RunOptions
    ) -> None:
        if options.headless and options.frames is None and options.replay is None:
            raise DsError("--headless needs --frames N or --replay FILE, to know when to stop.")
        _check_outputs(options)
        self.title = title
        self.options = options
        self._scene = scene
        self._controls = controls
        self._limit = options.frames
        self._playing = None if options.replay is None else self._load_replay(options.replay)
        self._inputs = None if self._playing is None else self._playing.inputs()
        self._recording: Replay | None = None
        self._mid_frame = False
        self._stopped = False

    @property
    def over(self) -> bool:
        return self._stopped or self.console.finished or self.console.frame_count == self._limit

    def start(self) -> None:
        """Make the console and start its first scene."""
        from dsengine.console import Console

        options, controls = self.options, self._controls
        seed = options.seed if self._playing is None else self._playing.seed
        if seed is None:
            seed = 0 if options.headless else random.randrange(1_000_000)
        self.console = Console(self._scene, seed=seed, controls=controls)
        if options.wav is not None:
            self.console.audio.start_capture()
        if options.record is not None:
            game = dict(options.game) if self._playing is None else self._playing.options
            self._recording = Replay(self.title, seed, game, [*controls.actions], controls.players)

    def step(self) -> None:
        """Play one frame, on input from the replay or from the console's devices."""
        console = self.console
        given = console.devices.poll() if self._inputs is None else next(self._inputs)
        self._mid_frame = True
        if self._recording is not None:
            self._recording.append(given)
        console.advance(given)
        if console.frame_count % CHECK_EVERY == 0 and (self._recording or self._playing):
            state = checksum(console.scene.state_hash())
            if self._recording is not None:
                self._recording.checks.append(state)
            if self._playing is not None:
                index = console.frame_count // CHECK_EVERY - 1
                self._expect(self._playing.checks[index : index + 1] in ([state], []))
        self._mid_frame = False
        if self._playing is not None and self.over:
            self._check_ending(self._playing)

    def stop(self) -> None:
        """End the run when this frame ends, though the game has not quit."""
        self._stopped = True

    def save_replay(self) -> None:
        """Write the recording, if any. After an error, it ends with the frame that failed."""
        if self._recording is not None and self.options.record is not None:
            try:
                if not self._mid_frame:
                    self._recording.last_check = checksum(self.console.scene.state_hash())
            finally:
                self._recording.save(self.options.record)

    def finish(self) -> None:
        """Write the files that were asked for and leave the scene, even if one of those fails."""
        with contextlib.ExitStack() as steps:  # They run from last to first.
            steps.callback(self.console.scene.leave)
            if self.options.wav is not None:
                steps.callback(self.console.audio.save_wav, self.options.wav)
            if self.options.screenshot is not None:
                from dsengine.tools.captures import save_png

                steps.callback(save_png, self.options.screenshot, self.console.render())
            steps.callback(self.save_replay)

    def _load_replay(self, path: StrPath) -> Replay:
        replay, controls = Replay.load(path), self._controls
        if replay.game != self.title:
            raise BadFileError(
                path, f"is a replay of {replay.game!r}, not {self.title!r}. Play it with that game."
            )
        if (replay.actions, replay.players) != (list(controls.actions), controls.players):
            raise BadFileError(
                path, "has other actions or players. Play it with the version that recorded it."
            )
        if self.options.seed not in (None, replay.seed):
            raise BadFileError(path, f"has its own seed, {replay.seed}. Leave out --seed.")
        self._limit = replay.frames if self._limit is None else min(self._limit, replay.frames)
        controls.store = None  # A recorded visit to a controls screen must not be saved.
        return replay

    def _check_ending(self, replay: Replay) -> None:
        if self.console.frame_count == replay.frames:
            self._expect(replay.last_check in (None, checksum(self.console.scene.state_hash())))
        else:
            self._expect(not self.console.finished)

    def _expect(self, as_recorded: bool) -> None:
        if not as_recorded:
            now = self.console.frame_count
            agreed = (now - 1) // CHECK_EVERY * CHECK_EVERY
            raise BadFileError(
                self.options.replay or "",
                f"the run diverged between frames {agreed} and {now}. The game has changed since "
                "it was recorded, or depends on something besides its seed, options and input.",
            )


def _check_outputs(options: RunOptions) -> None:
    """Refuse now what would fail, or overwrite another file of the run, after an hour's play."""
    taken = set() if options.replay is None else {Path(options.replay).resolve()}
    for path in filter(None, (options.record, options.screenshot, options.wav)):
        target = Path(path).resolve()
        if target in taken:
            raise BadFileError(path, "is named by two options. Give each a file of its own.")
        taken.add(target)
        folder = next(parent for parent in (*target.parents, target) if os.path.lexists(parent))
        if os.path.isdir(target) or not (folder.is_dir() and os.access(folder, os.W_OK)):  # noqa: PTH112
            raise BadFileError(path, "cannot be written. Name a file in a folder of your own.")
