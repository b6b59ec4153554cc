package tree

import (
	"slices"

	"github.com/cardwalk/cardwalk/model"
)

// markCycles marks the entries that close a cycle: those that point back, in
// the order of the tree, at a catalog from which they can themselves be reached.
// Every cycle has one, so unfolding all that is left comes to an end.
func markCycles(nodes []*model.Node) {
	if !slices.ContainsFunc(nodes, func(n *model.Node) bool { return n.SameAs != nil }) {
		return
	}
	component := stronglyConnected(nodes)
	for _, n := range nodes {
		n.Cycle = n.SameAs != nil && n.SameAs.ID < n.ID && component[n.SameAs.ID] == component[n.ID]
	}
}

// stronglyConnected numbers the nodes by component, after Tarjan.
func stronglyConnected(nodes []*model.Node) []int {
	order, low, component := make([]int, len(nodes)), make([]int, len(nodes)), make([]int, len(nodes))
	var stack []int
	visited := 0
	var visit func(n *model.Node)
	visit = func(n *model.Node) {
		visited++
		order[n.ID], low[n.ID] = visited, visited
		bottom := len(stack)
		stack = append(stack, n.ID)
		next := n.Children
		if n.SameAs != nil {
			next = []*model.Node{n.SameAs}
		}
		for _, m := range next {
			if order[m.ID] == 0 {
				visit(m)
			}
			if component[m.ID] == 0 {
				low[n.ID] = min(low[n.ID], low[m.ID])
			}
		}
		if low[n.ID] == order[n.ID] {
			for _, id := range stack[bottom:] {
				component[id] = order[n.ID]
			}
			stack = stack[:bottom]
		}
	}
	for _, n := range nodes {
		if order[n.ID] == 0 {
			visit(n)
		}
	}
	return component
}
