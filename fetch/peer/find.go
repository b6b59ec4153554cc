package peer

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/cardwalk/cardwalk/model/call"
	"github.com/cardwalk/cardwalk/model/doc"
	"github.com/cardwalk/cardwalk/model/limits"
	"github.com/cardwalk/cardwalk/model/text"
)

// Listing is what one server has answered.
type Listing struct {
	*Peer
	Items   []doc.Item
	Outcome call.Outcome
}

// listAll asks servers what they offer.
func listAll(ctx context.Context, servers []*Peer, sorts []doc.Sort) []Listing {
	listings := make([]Listing, len(servers))
	sideBySide(len(servers), func(i int) {
		items, outcome := servers[i].Offers(ctx, sorts...)
		listings[i] = Listing{servers[i], items, outcome}
	})
	return listings
}

func sideBySide(count int, work func(int)) {
	var all sync.WaitGroup
	room := make(chan struct{}, limits.Probes)
	for i := range count {
		room <- struct{}{}
		all.Go(func() {
			work(i)
			<-room
		})
	}
	all.Wait()
}

// Ambiguous is the error for a choice that the user has to make.
func Ambiguous(lead string, peers []*Peer, how string) error {
	var names []string
	for _, p := range peers {
		names = append(names, p.Name())
	}
	return fmt.Errorf("%s: %s; pick one %s", lead, text.QuotedList(names), how)
}

// Unlisted is the error for a server that may have what was sought, and did not say.
type Unlisted struct{ Listing }

func (e *Unlisted) Error() string { return e.Outcome.Problem }

// Find returns the one server that offers something. Those whose cards deny it are asked only if no other has it.
func Find(ctx context.Context, servers []*Peer, name string, sorts ...doc.Sort) (*Peer, call.Offer, error) {
	noun := sorts[0].String()
	claims := func(p *Peer) bool {
		_, found := call.Find(p.card.Items, name, sorts...)
		return found
	}
	var rounds [2][]*Peer
	for _, p := range servers {
		if sorts[0] == doc.Tool && p.card.ListsItems && !claims(p) {
			rounds[1] = append(rounds[1], p)
		} else {
			rounds[0] = append(rounds[0], p)
		}
	}
	var all []Listing
	for _, round := range rounds {
		var holders []*Peer
		var offer call.Offer
		var failure error
		for _, listing := range listAll(ctx, round, sorts) {
			all = append(all, listing)
			if found, has := call.Find(listing.Items, name, sorts...); has {
				holders, offer = append(holders, listing.Peer), found
			} else if listing.Outcome.Ending != call.Succeeded && claims(listing.Peer) {
				holders, failure = append(holders, listing.Peer), &Unlisted{listing}
			}
		}
		if len(holders) > 1 {
			lead := fmt.Sprintf("%d servers have the %s %s", len(holders), noun, text.Quote(name))
			return nil, offer, Ambiguous(lead, holders, "with --entry")
		} else if holders != nil {
			return holders[0], offer, failure
		}
	}
	isURI := sorts[0] == doc.Resource && strings.Contains(name, ":")
	if isURI && len(all) == 1 && all[0].Outcome.Ending == call.Succeeded { // a server need not list every resource
		return all[0].Peer, call.Offer{Sort: doc.Resource, Name: name, URI: name}, nil
	}
	return nil, call.Offer{}, notFound(all, noun, name, sorts)
}

func notFound(all []Listing, noun, name string, sorts []doc.Sort) error {
	var known []string
	var unlisted *Unlisted
	for _, listing := range all {
		for _, item := range listing.Items {
			if slices.Contains(sorts, item.Sort) {
				known = append(known, item.Name)
			}
		}
		ending := listing.Outcome.Ending
		if ending != call.Succeeded && (unlisted == nil || ending == call.NeedsSignIn) {
			unlisted = &Unlisted{listing}
		}
	}
	lead := fmt.Sprintf("there is no %s %s", noun, text.Quote(name))
	switch near, isNear := text.Nearest(name, known, 1+len(name)/4); {
	case isNear:
		return fmt.Errorf("%s; did you mean %s?", lead, text.Quote(near))
	case unlisted != nil && len(all) == 1:
		return unlisted
	case unlisted != nil:
		return fmt.Errorf("%s on the servers that answered, and %w", lead, unlisted)
	case known == nil:
		return fmt.Errorf("%s, nor any other", lead)
	}
	return fmt.Errorf("%s, only %s", lead, text.QuotedList(known))
}
