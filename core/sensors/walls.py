"""What stands still in a marked picture: which patches it leaves in line, and the way around it.

Places are in pixels, as y and x. The way is found on a grid of cells, by breadth-first search.
"""

import numpy as np

from core.kernels import kernel

CELL = 4  # pixels
CLEARANCE = 3  # pixels that the way keeps between the player and a wall
IN_LINE = 0.7  # of a thing's half width: how far off its middle a line may pass
THIN = 1.3  # pixels of half width or half height, below which a moving thing is a shot
_PLAYER, _MOVER = 128, 13  # the least red and green of a pixel that is marked as such
_STEPS = (-1, 0), (1, 0), (0, -1), (0, 1)
_FARTHEST_LOOK = 5  # cells; it leads out from the middle of a shot's path
FAR = 1 << 20  # steps, where there is no way


@kernel(inline="always")
def _is_wall(pixel: int, background: int) -> bool:
    return (pixel != background) & (pixel & 255 < _PLAYER) & (pixel >> 8 & 255 < _MOVER)


@kernel(_nrt=False)
def body(marked: np.ndarray, y: int, x: int, size: int, is_player: bool) -> tuple[float, ...]:
    """The middle, half height and half width of the player's or a mover's pixels near a point."""
    count = down = across = down2 = across2 = 0.0
    reach = size + size // 2 if is_player else size
    for row in range(max(y - reach, 0), min(y + reach + 1, marked.shape[0])):
        for column in range(max(x - size, 0), min(x + size + 1, marked.shape[1])):
            pixel = marked[row, column]
            is_own = pixel & 255 >= _PLAYER
            if is_own if is_player else not is_own and pixel >> 8 & 255 >= _MOVER:
                count, down, across = count + 1, down + row, across + column
                down2, across2 = down2 + row * row, across2 + column * column
    if not count:
        return float(y), float(x), 0.0, 0.0
    down, across = down / count, across / count
    # A filled box reaches √3 standard deviations from its middle.
    high, wide = 3 * (down2 / count - down**2), 3 * (across2 / count - across**2)
    return down, across, max(high, 0.0) ** 0.5, max(wide, 0.0) ** 0.5


@kernel(_nrt=False)
def _is_clear(marked: np.ndarray, background: int, y: float, start: float, end: float) -> bool:
    for column in range(int(min(start, end)), int(max(start, end)) + 1):
        if _is_wall(marked[int(y), column], background):
            return False
    return True


@kernel
def line(marked: np.ndarray, background: int, bodies: np.ndarray) -> tuple[int, int]:
    """The step towards the nearest body in the first one's row or column, with no wall between."""
    y, x, least, step = bodies[0, 0], bodies[0, 1], np.inf, (0, 0)
    for other in range(1, len(bodies)):
        down, across = bodies[other, 0] - y, bodies[other, 1] - x
        if abs(down) <= IN_LINE * bodies[other, 2]:
            if 0 < abs(across) < least and _is_clear(marked, background, y, x, x + across):
                least, step = abs(across), (0, 1 if across > 0 else -1)
        elif abs(across) <= IN_LINE * bodies[other, 3] and (
            abs(down) < least and _is_clear(marked.T, background, x, y, y + down)
        ):
            least, step = abs(down), (1 if down > 0 else -1, 0)
    return step


@kernel
def is_under_fire(
    marked: np.ndarray, background: int, player: np.ndarray, shots: np.ndarray
) -> bool:
    """Whether a shot, which flies along its length, has a clear path to the player."""
    for y, x, high, wide in shots:
        if wide > high:
            is_aimed = abs(y - player[0]) <= player[2] + CLEARANCE
            if is_aimed and _is_clear(marked, background, y, x, player[1]):
                return True
        else:
            is_aimed = abs(x - player[1]) <= player[3] + CLEARANCE
            if is_aimed and _is_clear(marked.T, background, x, y, player[0]):
                return True
    return False


@kernel
def wall_cells(marked: np.ndarray, background: int) -> np.ndarray:
    height, width = marked.shape
    walls = np.zeros((-(-height // CELL), -(-width // CELL)), np.bool_)
    band = np.zeros(width, np.bool_)
    for row in range(len(walls)):
        band[:] = False
        for y in range(row * CELL, min(row * CELL + CELL, height)):
            for x in range(width):
                band[x] |= _is_wall(marked[y, x], background)
        for x in range(width):
            walls[row, x // CELL] |= band[x]
    return walls


@kernel(_nrt=False)
def _block(cells: np.ndarray, row: int, column: int, high: int, wide: int) -> None:
    for y in range(max(row - high, 0), min(row + high + 1, cells.shape[0])):
        for x in range(max(column - wide, 0), min(column + wide + 1, cells.shape[1])):
            cells[y, x] = True


@kernel
def distances(goals: np.ndarray, blocked: np.ndarray) -> np.ndarray:
    """Each cell's steps to the nearest goal."""
    rows, columns = goals.shape
    steps, queue = np.full(goals.shape, FAR, np.int32), np.empty((goals.size, 2), np.int32)
    done = queued = 0
    for row in range(rows):
        for column in range(columns):
            if goals[row, column] and not blocked[row, column]:
                steps[row, column], queue[queued, 0], queue[queued, 1] = 0, row, column
                queued += 1
    while done < queued:
        row, column = queue[done, 0], queue[done, 1]
        done += 1
        for down, across in _STEPS:
            y, x = row + down, column + across
            if 0 <= y < rows and 0 <= x < columns and steps[y, x] == FAR and not blocked[y, x]:
                steps[y, x], queue[queued, 0], queue[queued, 1] = steps[row, column] + 1, y, x
                queued += 1
    return steps


@kernel
def _downhill(steps: np.ndarray, row: int, column: int) -> tuple[int, int, bool]:
    """The step to the best cell near this one, and whether any of them leads to a goal."""
    for reach in range(1, _FARTHEST_LOOK + 1):
        least, step = float(FAR), (0, 0)
        for y in range(max(row - reach, 0), min(row + reach + 1, steps.shape[0])):
            for x in range(max(column - reach, 0), min(column + reach + 1, steps.shape[1])):
                cost = steps[y, x] + 0.1 * (abs(y - row) + abs(x - column))
                if cost < least:
                    least, step = cost, (np.sign(y - row), np.sign(x - column))
        if least < FAR:
            return step[0], step[1], True
    return 0, 0, False


@kernel
def _lines_from(walls: np.ndarray, row: int, column: int, goals: np.ndarray) -> None:
    for down, across in _STEPS:
        y, x = row, column
        while 0 <= y < walls.shape[0] and 0 <= x < walls.shape[1] and not walls[y, x]:
            goals[y, x] = True
            y, x = y + down, x + across


@kernel
def _into_line(bodies: np.ndarray) -> tuple[int, int]:
    """The last step, which is finer than a cell."""
    offsets = bodies[1:, :2] - bodies[0, :2]
    other, axis = divmod(np.abs(offsets).argmin(), 2)
    sign = int(np.sign(offsets[other, axis]))
    return (0, sign) if axis else (sign, 0)


@kernel
def way(walls: np.ndarray, bodies: np.ndarray, shots: np.ndarray) -> tuple[int, int]:
    """The first step of the shortest way into line with another body or, failing that, out.

    It keeps clear of walls, of the bodies, and of the shots' paths.
    """
    high = int((bodies[0, 2] + CLEARANCE) / CELL + 0.5)
    wide = int((bodies[0, 3] + CLEARANCE) / CELL + 0.5)
    blocked, goals = np.zeros_like(walls), np.zeros_like(walls)
    for y, x in np.argwhere(walls):
        _block(blocked, y, x, high, wide)
    for shot in shots:
        for sign in -1, 1:
            y, x = int(shot[0]) // CELL, int(shot[1]) // CELL
            while 0 <= y < walls.shape[0] and 0 <= x < walls.shape[1] and not walls[y, x]:
                _block(blocked, y, x, high, wide)
                y, x = (y, x + sign) if shot[3] > shot[2] else (y + sign, x)
    for other in bodies[1:]:
        y, x = int(other[0]) // CELL, int(other[1]) // CELL
        _block(blocked, y, x, high + int(other[2]) // CELL + 1, wide + int(other[3]) // CELL + 1)
        _lines_from(walls, y, x, goals)
    row, column = int(bodies[0, 0]) // CELL, int(bodies[0, 1]) // CELL
    down, across, is_found = _downhill(distances(goals, blocked), row, column)
    if is_found:
        return (down, across) if down or across else _into_line(bodies)
    goals[:] = True
    goals[1:-1, 1:-1] = False
    return _downhill(distances(goals, blocked), row, column)[:2]


@kernel
def read_walls(
    marked: np.ndarray, background: int, places: np.ndarray, size: int, stride: int, out: np.ndarray
) -> None:
    """The line's y and x, the way's where there is no line, and whether there is a line."""
    bodies = np.empty((len(places), 4))
    for rank in range(len(places)):
        y, x = int(places[rank, 0] * stride) + size // 2, int(places[rank, 1] * stride) + size // 2
        bodies[rank] = body(marked, y, x, size, rank == 0)
    is_thin = np.minimum(bodies[:, 2], bodies[:, 3]) < THIN
    is_thin[0] = False
    bodies, shots = bodies[~is_thin], bodies[is_thin & (bodies[:, 2] + bodies[:, 3] > 0)]
    out[:] = 0
    if not is_under_fire(marked, background, bodies[0], shots):
        out[0], out[1] = line(marked, background, bodies)
    if out[0] or out[1]:
        out[4] = 1
    else:
        out[2], out[3] = way(wall_cells(marked, background), bodies, shots)
