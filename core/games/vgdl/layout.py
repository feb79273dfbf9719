"""Where things are in the two int32 arrays that make a game: `rules` and `state`.

A *kind* is a sprite type's address, valid in both arrays. A *sprite* is the address of a record in
the state, or the negated number of a *tile*: a sprite of the level that can only stand or vanish,
and so needs one bit of state. A *list* is the address of its end, followed by its items. Cells are
numbered row by row, with a border of one cell that stands for everything outside the world.
Fields noted as wide or real take two words.
"""

from core.games.vgdl.language import MAX_SPRITES, MAX_TYPES

FIRST_KIND, KIND_SIZE = 48, 8
MAX_TIMERS = 4_000
MAX_RECORDS = MAX_SPRITES + 1 + MAX_TIMERS

# The head of the rules.
BLOCK, INVERSE, WIDTH, HEIGHT, COLUMNS = range(5)  # INVERSE is 2^30 / BLOCK, rounded up
RECORD_SIZE, FIRST_TIMEOUT, HAS_PURSUERS = range(5, 8)
ACTIONS, ORDER, EDGE_RULES, PAIR_RULES, ENDINGS, DRAW_ORDER = range(8, 14)  # lists
TILES = 14  # x and y of each tile, counted from 1
TILES_UNDER = 15  # for each cell and each of the four ways to straddle from it, the tiles' BITs
PATHS = 16  # four bits for each two cells: the first step from one to the other
TILE_STATES, GRID, FOUND, DOOMED, STAND_INS = range(17, 22)  # addresses in the state
FIRST_STORE = 22  # of a record's resources
CATEGORIES = 23  # six lists of the kinds that may be observed in each
FIRST_RECORD = 29  # its address in the state, which is where the tiles' states end

# A kind in the rules. Its fields lie in planes, so that its address is small in the state too.
_PLANE = KIND_SIZE * MAX_TYPES
BEHAVIOUR, TRAITS, COOLDOWN, LIFETIME, BIT, INTEREST, CONTACTS, TEMPLATE = range(8)
FIRST_TILE, END_TILE, TILE_MAP, NEAREST, MEMBERS, GUARDS, MAKES, TARGETS = range(_PLANE, _PLANE + 8)
LIMIT, REACH, CHANCE, _, CHILD_X, CHILD_Y, HEALTH_LIMIT, MOVES = range(2 * _PLANE, 2 * _PLANE + 8)
AMMO, AMMO_FLOOR, AMMO_COST, WORTH, STORE, STORE_LIMIT, EXIT = range(3 * _PLANE, 3 * _PLANE + 7)
RULES_HEAD = FIRST_KIND + 4 * _PLANE
STATIC, STATIONARY, ROTATES, FLEES, AVATAR, SEES_AHEAD, ANY_TARGET, ERRS, MAY_STRAY, WATCHED = (
    1 << bit for bit in range(10)
)  # TRAITS

# Behaviours.
(
    IDLE, PLAIN, RANDOM_MISSILE, WANDERER, CHASER, SPREADER, SPAWNER, RANDOM_BOMBER,
    MIXED_BOMBER, PATH_CHASER, ALTERNATE_CHASER, PURSUER,
    WALKING, FLAK, TURNING, DRIFTING, ONGOING, ONGOING_TURNING,
) = range(18)  # fmt: skip
UP, LEFT, DOWN, RIGHT, USE, NIL = range(6)
NPC, IMMOVABLE, MOVABLE, RESOURCE, PORTAL, FROM_AVATAR = range(6)

# A rule. Those of a list lie side by side in it.
PAIR_BIT, EFFECT, FIRSTS, SECONDS, SECOND_BITS, SHIELD, POINTS, OTHER_POINTS = range(8)
STYPE, OTHER_STYPE, LISTED, HELD, AT_LEAST, AT_MOST, VALUE, SWITCH = range(8, 16)
KILL_SECOND, PERIOD, DELAYED, FIRST_BITS, REPEATS, SOLID_BITS = range(16, 22)
PROBABILITY, _, AMOUNT, _, RULE_SIZE = range(22, 27)  # two reals

# Effects, named as in VGDL. Each paragraph is one routine's.
(
    STEP_BACK, REVERSE_DIRECTION, FLIP_DIRECTION, TURN_AROUND, WRAP_AROUND, BOUNCE_FORWARD,
    PULL_WITH_IT, TELEPORT_TO_EXIT, ALIGN, ATTRACT_GAZE,

    KILL_ALL, UNDO_ALL, TRANSFORM_TO_ALL, TRANSFORM_TO_SINGLETON, SUBTRACT_HEALTH_POINTS,
    SET_SPEED_FOR_ALL, INCREASE_SPEED_TO_ALL, DECREASE_SPEED_TO_ALL,

    KILL_SPRITE, KILL_BOTH, KILL_IF_ALIVE, KILL_IF_HAS_MORE, KILL_IF_HAS_LESS,
    KILL_IF_OTHER_HAS_MORE, KILL_IF_FROM_ABOVE, KILL_IF_FRONTAL, KILL_IF_NOT_FRONTAL,

    TRANSFORM_TO, TRANSFORM_TO_RANDOM_CHILD, TRANSFORM_IF_COUNT, CLONE_SPRITE, SPAWN,
    SPAWN_IF_HAS_MORE, SPAWN_IF_HAS_LESS, SPAWN_BEHIND, SPAWN_ABOVE, SPAWN_LEFT, SPAWN_BELOW,
    SPAWN_RIGHT,

    CHANGE_RESOURCE, COLLECT_RESOURCE, COLLECT_RESOURCE_IF_HELD, ADD_HEALTH_POINTS,
    ADD_HEALTH_POINTS_TO_MAX, SHIELD_FROM, ADD_TIMER,
) = range(46)  # fmt: skip

# An ending: it holds from tick FROM_TICK, while the count of COUNTED is from LEAST to MOST.
COUNTED, LEAST, MOST, FROM_TICK, VARIETY, VERDICT, ENDING_SIZE = range(7)
ANY_VARIETY = -(2**31)
BY_SCORE = 2  # a VERDICT, beside LOST and WON

# The head of the state. The words before KEPT only matter within a tick, and are not copied.
STAMP, OUTSIDE, PENDING, _, DOOMED_COUNT, DRAWS, FLOOR, _, KEPT = range(9)  # PENDING is wide
# The tick goes the same way with any seed whose DRAWS, in `happens`, all reach the FLOOR.
TOP, TICK, OUTCOME, PLAYER, RANDOM, _, SCORE, _ = range(KEPT, KEPT + 8)  # two wides
FREE, BIRTHS, POPULATION, TIMERS, TIMER_COUNT, CHANGED, RECALL = range(KEPT + 8, KEPT + 15)
ASKED, DONE = 1, 2  # the RECALL of strays is asked for when a WATCHED sprite goes FAR outside
FAR = 2  # blocks

# A kind in the state. COUNT includes its tiles, its strays and its dead avatars.
HEAD, TAIL, COUNT, DEAD_COUNT, TILE_COUNT, STRAYS, TURNS = range(7)

# A record. A diagonal facing is kept as an even vector, and scaled to length 1 when it is used.
KIND, NEXT, X, Y, LAST_X, LAST_Y, FACE_X, FACE_Y, SPEED, _, WAITED, FLAGS = range(12)  # a real
CELL, TILES_NEAR, BIRTH, PREVIOUS, COUNTER, MEMORY, AGE, HEALTH, MAX_HEALTH, PULLED = range(12, 22)
PULL_BITS = 20  # of PULLED, below its tick
EXTRAS = 22  # a pursuer's fields, in games that have one; then the resources
QUARRY, QUARRY_X, QUARRY_Y, SEEN_AT = range(EXTRAS, EXTRAS + 4)
MARKED, DEAD, STARTED, ORIENTED, SHOT = (1 << bit for bit in range(5))  # FLAGS
TILE = BIRTH  # in the record that stands in for a tile: the tile, which is older than any record
RULE, DUE = KIND, X  # in the record of a timer
CROWDED = 1 << 31  # in the grid, above the BITs: a cell has had more than one visit
GONE, DOOMED_TILE = 1, 2  # a tile's two bits of state
