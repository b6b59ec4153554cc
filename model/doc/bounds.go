package doc

import (
	"github.com/cardwalk/cardwalk/model/jsondoc"
	"github.com/cardwalk/cardwalk/model/limits"
	"github.com/cardwalk/cardwalk/model/rules"
	"github.com/cardwalk/cardwalk/model/text"
)

// faults is a list that ends, with a fault that says so.
type faults struct {
	list *[]rules.Fault
	most int
}

func (l faults) full() bool { return len(*l.list) > l.most }

func (l faults) add(f rules.Fault) {
	if len(*l.list) == l.most {
		f = rules.OverLimit.At(f.At, "too many faults").Of("faults").
			Sayf("There are more faults here than the limit of %d; the rest are not reported.", l.most).
			Fixf("Mend these, and check again.")
	}
	if !l.full() {
		*l.list = append(*l.list, f)
	}
}

func (e *Entry) faults() faults   { return faults{&e.Faults, limits.EntryFaults} }
func (c *Content) faults() faults { return faults{&c.Faults, limits.Faults} }

func (e *Entry) add(f rules.Fault)   { e.faults().add(f) }
func (c *Content) add(f rules.Fault) { c.faults().add(f) }

// room is what the catalogs in one document may still hold.
type room struct{ entries, faults int }

// FaultsFor returns how many faults the entries in so many bytes may have. One costs far more than it takes to write.
func FaultsFor(bytes int64) int64 { return limits.BaseFaults + bytes/limits.BytesPerFault }

func roomIn(bytes int) *room { return &room{limits.Entries, int(FaultsFor(int64(bytes)))} }

func (r *room) left() bool { return r.entries > 0 && r.faults > 0 }

// addItem adds an item, and reports whether there is room for another.
func (c *Content) addItem(item Item) bool {
	if len(c.Items) < limits.Items {
		item.Name = text.Clip(item.Name, limits.NameBytes)
		c.Items = append(c.Items, item)
		return true
	}
	c.ListsItems = false
	c.note("more", "only the first "+text.Count(limits.Items, c.Kind.ItemNoun())+" are shown")
	if c.Kind.IsCard() || c.Kind == KindSkillIndex { // of these, what is left out would have been judged
		c.add(rules.OverLimit.At(jsondoc.Start, "too many "+c.Kind.ItemNoun()+"s").Of("items").
			Sayf("The document has more than the limit of %s; the rest are not read.",
				text.Count(limits.Items, c.Kind.ItemNoun())).Fixf("Split it up."))
	}
	return false
}

// bounded cuts short what every entry that lists the content repeats.
func (c *Content) bounded() *Content {
	c.Name, c.Version = text.Clip(c.Name, limits.NameBytes), text.Clip(c.Version, limits.NameBytes)
	c.Dialect = text.Clip(c.Dialect, limits.NameBytes)
	for _, reading := range c.readings() {
		reading.bounded()
	}
	return c
}
