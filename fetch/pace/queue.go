package pace

import "slices"

// queue is a line of tickets that can be served from either end.
type queue []*Ticket

func (q queue) peek(fromBack bool) *Ticket {
	if fromBack {
		return q[len(q)-1]
	}
	return q[0]
}

func (q *queue) drop(fromBack bool) {
	if last := len(*q) - 1; fromBack {
		(*q)[last] = nil
		*q = (*q)[:last]
	} else {
		(*q)[0] = nil
		*q = (*q)[1:]
	}
}

// take removes and returns the tickets that picks picks.
func (q *queue) take(picks func(*Ticket) bool) (taken []*Ticket) {
	*q = slices.DeleteFunc(*q, func(t *Ticket) bool {
		picked := picks(t)
		if picked {
			taken = append(taken, t)
		}
		return picked
	})
	return taken
}

func all(*Ticket) bool { return true }
