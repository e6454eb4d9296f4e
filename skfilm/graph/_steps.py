"""The steps of a second-order walk, as Grover and Leskovec define them.

Having come from `previous` to `node`, a walk takes each link of `node` in proportion to
its weight times a bias: 1/p back to `previous`, 1 to a neighbour of `previous` (both
are called near), and 1/q to anywhere else (far). No table of those chances is built, as
a hub with d links would need d * d entries.
"""

from typing import NamedTuple

import numpy as np

from skfilm.graph._kernels import kernel, random_bits, uniform

END = -1  # fills a walk that met a node with no way out


class Links(NamedTuple):
    """A CSR graph whose weights add up, along each row, from 0 to 1."""

    indptr: np.ndarray
    indices: np.ndarray
    cumulative: np.ndarray


@kernel
def fill_walks(
    links: Links, walks: np.ndarray, seeds: np.ndarray, back: float, far: float
) -> None:
    """Fill `walks` from their first column."""
    near_links = np.empty(len(links.indptr), dtype=np.int64)
    # All walks advance together, so that their waits for memory overlap.
    for step in range(1, walks.shape[1]):
        for walk in range(len(walks)):
            node = walks[walk, step - 1]
            if node == END or links.indptr[node] == links.indptr[node + 1]:
                continue
            seed = random_bits(seeds[walk], step)
            if step == 1 or back == far == 1:
                walks[walk, step] = _neighbour_at(links, node, uniform(seed, 0))
                continue
            previous = walks[walk, step - 2]
            chosen = _step_by_rejection(links, previous, node, back, far, seed)
            if chosen == END:
                chosen = _step_directly(
                    links, previous, node, back, far, seed, near_links
                )
            walks[walk, step] = chosen


@kernel
def _step_by_rejection(
    links: Links, previous: int, node: int, back: float, far: float, seed: np.uint64
) -> int:
    """Draw by weight and accept by bias; give END once a direct step is cheaper."""
    floor, ceiling = min(1.0, far), max(1.0, far)
    # A small p would raise the ceiling for every link, so its excess is drawn apart.
    excess = 0.0
    if back > ceiling:
        link = _find(links, node, previous)
        if link != END:
            excess = (back - ceiling) * (
                links.cumulative[link] - _before(links, node, link)
            )

    for trial in range(1, 3 + min(_degree(links, previous), _degree(links, node))):
        height = uniform(seed, 2 * trial) * (ceiling + excess)
        if height >= ceiling:
            return previous
        candidate = _neighbour_at(links, node, uniform(seed, 2 * trial + 1))
        if candidate == previous:
            if height < back:
                return candidate
        elif height < floor or height < (
            far if _find(links, previous, candidate) == END else 1
        ):
            return candidate
    return END


@kernel
def _step_directly(
    links: Links,
    previous: int,
    node: int,
    back: float,
    far: float,
    seed: np.uint64,
    near_links: np.ndarray,
) -> int:
    """Take a step with no rejection, at a cost set by the smaller degree."""
    n_near = _list_near_links(links, previous, node, near_links)
    near_mass, far_share = 0.0, 1.0
    for near in range(n_near):
        link = near_links[near]
        share = links.cumulative[link] - _before(links, node, link)
        near_mass += share * (back if links.indices[link] == previous else 1.0)
        far_share -= share
    if n_near == _degree(links, node):
        far_share = 0.0  # exactly, as a tiny q would magnify the rounding error

    mass = uniform(seed, 0) * (near_mass + far_share * far)
    for near in range(n_near):
        link = near_links[near]
        share = links.cumulative[link] - _before(links, node, link)
        mass -= share * (back if links.indices[link] == previous else 1.0)
        if mass < 0:
            return links.indices[link]

    # Pick a point among the far links, and move it past each near link before it.
    point = uniform(seed, 1) * far_share
    for near in range(n_near):
        link = near_links[near]
        if _before(links, node, link) <= point:
            point += links.cumulative[link] - _before(links, node, link)
    return _neighbour_at(links, node, point)


@kernel
def _list_near_links(
    links: Links, previous: int, node: int, near_links: np.ndarray
) -> int:
    """Write the near links of `node` in order, and count them."""
    n_near = 0
    if _degree(links, node) <= _degree(links, previous):
        for link in range(links.indptr[node], links.indptr[node + 1]):
            neighbour = links.indices[link]
            if neighbour != previous and _find(links, previous, neighbour) != END:
                near_links[n_near] = link
                n_near += 1
    else:
        for earlier_link in range(links.indptr[previous], links.indptr[previous + 1]):
            neighbour = links.indices[earlier_link]
            link = _find(links, node, neighbour)
            if neighbour != previous and link != END:
                near_links[n_near] = link
                n_near += 1

    link = _find(links, node, previous)
    if link == END:
        return n_near
    place = n_near
    while place and near_links[place - 1] > link:
        near_links[place] = near_links[place - 1]
        place -= 1
    near_links[place] = link
    return n_near + 1


@kernel
def _neighbour_at(links: Links, node: int, point: float) -> int:
    """Give the neighbour whose share of `node`'s weight covers `point`, from 0 to 1."""
    first, degree = links.indptr[node], _degree(links, node)
    # A first guess, which is right for equal weights.
    link = first + min(max(int(point * degree), 0), degree - 1)
    if not _before(links, node, link) <= point < links.cumulative[link]:
        link = _search(links.cumulative, first, degree, point)
    return links.indices[link]


@kernel
def _find(links: Links, node: int, neighbour: int) -> int:
    """Give the link from `node`, which has some, to `neighbour`; or END."""
    link = _search(
        links.indices, links.indptr[node], _degree(links, node), neighbour - 1
    )
    return link if links.indices[link] == neighbour else END


@kernel
def _search(ordered: np.ndarray, first: int, length: int, value: float) -> int:
    """Give the first of `length` places that holds more than `value`, else the last."""
    while length > 1:
        half = length >> 1
        first += half * (ordered[first + half - 1] <= value)  # no branch to mispredict
        length -= half
    return first


@kernel
def _before(links: Links, node: int, link: int) -> float:
    return links.cumulative[link - 1] if link > links.indptr[node] else 0.0


@kernel
def _degree(links: Links, node: int) -> int:
    return links.indptr[node + 1] - links.indptr[node]
