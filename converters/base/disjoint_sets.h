// Union-find over the numbers below a count. `parents[i]` starts as i.
#ifndef KILN_BASE_DISJOINT_SETS_H
#define KILN_BASE_DISJOINT_SETS_H

// The member that stands for all of `member`'s set.
static inline unsigned set_root(unsigned *parents, unsigned member) {
    while (parents[member] != member) {
        parents[member] = parents[parents[member]];
        member = parents[member];
    }
    return member;
}

// Makes two sets one, whose root is that of `into`.
static inline void set_join(unsigned *parents, unsigned member, unsigned into) {
    const unsigned root = set_root(parents, into);
    parents[set_root(parents, member)] = root;
}

#endif
