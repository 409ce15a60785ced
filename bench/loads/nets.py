"""The fabrics that bench/routing compares on, as the text of ibsim net files."""
import random
import re
import runpy
from itertools import combinations, count
from pathlib import Path

TOOLS = Path(__file__).resolve().parents[2] / "fabric/src/test/tools"
MAKE_NET = runpy.run_path(str(TOOLS / "make-net"))


def irregular(net, switches, cables, most_hosts, seed):
    rng = random.Random(seed)
    nodes = [net.switch(f"sw{i}", rng.randint(1, most_hosts)) for i in range(switches)]
    for i in range(1, switches):
        net.cable(nodes[i], rng.choice(nodes[:i]))
    for _ in range(cables - switches + 1):
        net.cable(*rng.sample(nodes, 2))


def uneven(net, leaves, spines, seed):
    """Leaves of any size with one or two cables to most spines, and a host or an aggregation node on each spine."""
    rng = random.Random(seed)
    upper = [net.switch(f"spine{i}", 1) for i in range(spines)]
    for i in range(leaves):
        leaf, width = net.switch(f"leaf{i}", rng.randint(6, 24)), rng.randint(1, 2)
        for spine in rng.sample(upper, spines - rng.randint(0, 1)) * width:
            net.cable(leaf, spine)


def parallel(net, leaves, spines, hosts, width):
    lower = [net.switch(f"leaf{i}", hosts) for i in range(leaves)]
    for spine in [net.switch(f"spine{i}") for i in range(spines)]:
        for leaf in lower * width:
            net.cable(leaf, spine)


def aggregating(net, *numbers):
    """A fat tree of three levels with an aggregation node in every switch."""
    plain = net.switch
    net.switch = lambda name, hosts=0: plain(name, hosts + 1)
    MAKE_NET["fat_tree3"](net, *numbers)


def dragonfly(net, groups, size, hosts):
    members = [[net.switch(f"sw{g}-{i}", hosts) for i in range(size)] for g in range(groups)]
    turns = [count() for _ in members]
    for group in members:
        for pair in combinations(group, 2):
            net.cable(*pair)
    for pair in combinations(range(groups), 2):
        net.cable(*(members[g][next(turns[g]) % size] for g in pair))


def dragonfly_plus(net, groups, size, hosts):
    """Each group is a fat tree, and like spines of all groups are cabled to each other."""
    planes = [[net.switch(f"spine{g}-{i}") for g in range(groups)] for i in range(size)]
    for g in range(groups):
        for leaf in [net.switch(f"leaf{g}-{i}", hosts) for i in range(size)]:
            for plane in planes:
                net.cable(leaf, plane[g])
    for plane in planes:
        for pair in combinations(plane, 2):
            net.cable(*pair)


def hypercube(net, dimensions, hosts):
    nodes = [net.switch(f"sw{i}", hosts) for i in range(1 << dimensions)]
    for bit in (1 << d for d in range(dimensions)):
        for i in range(len(nodes)):
            if i & bit:
                net.cable(nodes[i], nodes[i - bit])


SHAPES = {name: build for name, (build, _) in MAKE_NET["SHAPES"].items()} | {
    "irregular": irregular, "uneven": uneven, "parallel": parallel, "aggregating": aggregating,
    "dragonfly": dragonfly, "dragonfly-plus": dragonfly_plus, "hypercube": hypercube}


class Net:
    """A net file, from a shape and its numbers ("torus 6 6") or from the path of a saved ibnetdiscover."""

    def __init__(self, name):
        if Path(name).is_file():
            self.lines = Path(name).read_text(errors="replace").splitlines()
        else:
            shape, *numbers = name.split()
            net = MAKE_NET["Net"]()
            try:
                SHAPES[shape](net, *map(int, numbers))
            except (KeyError, TypeError, ValueError) as error:
                raise SystemExit(f"'{name}' is neither a file nor a shape with its numbers ({error}). See {__file__}.") from error
            self.lines = list(net.lines())
        self.guids, self.ends = {}, {}  # switch -> GUID; (switch, port) -> (peer, its port, line number)
        switch = guid = None
        for number, line in enumerate(self.lines):
            if m := re.match(r"switchguid=(\w+)", line):
                guid = m[1]
            elif m := re.match(r'(Switch|Ca|Hca|Rt)\s+\d+\s+"(.*?)"', line):
                switch = m[2] if m[1] == "Switch" else None
                if switch:
                    self.guids[switch] = guid
            elif switch and (m := re.match(r'\[(\d+)\][^"]*"(.*?)"\[(\d+)\]', line)):
                self.ends[switch, m[1]] = (m[2], m[3], number)

    def distances(self, origins):
        """In cables, from the nearest of some switches."""
        found, ring = {}, set(origins)
        for distance in count():
            found |= dict.fromkeys(ring, distance)
            ring = {peer for (s, _), (peer, *_) in self.ends.items() if s in ring and peer in self.guids} - found.keys()
            if not ring:
                return found

    def cut(self, cables, seed):
        """Takes out cables between switches, sparing those without which the fabric would split."""
        candidates = sorted(end for end, far in self.ends.items() if far[0] in self.guids and end < far[:2])
        random.Random(seed).shuffle(candidates)
        while cables and candidates:
            near = candidates.pop()
            taken = {end: self.ends.pop(end) for end in (near, self.ends[near][:2])}
            if len(self.distances([near[0]])) < len(self.guids):
                self.ends |= taken
                continue
            cables -= 1
            for *_, number in taken.values():
                self.lines[number] = None

    def hosts(self):
        return [switch for (switch, _), (peer, *_) in self.ends.items() if peer not in self.guids]

    def root_hints(self):
        """What an administrator might give OpenSM as roots: the top level, if there is one, or a single leaf."""
        hosts = self.hosts()
        most = max(map(hosts.count, self.guids))
        leaves = [s for s in self.guids if hosts.count(s) > most / 5]
        levels = self.distances(leaves)
        top = [self.guids[s] for s in self.guids if levels[s] == max(levels.values()) > 0]
        return {"one root": [self.guids[leaves[0]]]} | ({"roots": top} if top else {})

    def text(self):
        return "".join(line + "\n" for line in self.lines if line is not None)
