// Package rank answers a question in plain words from a site's own entries and tools.
package rank

import (
	"cmp"
	"iter"
	"math"
	"slices"
	"strings"
	"unicode"

	"github.com/kljensen/snowball/english"

	"github.com/cardwalk/cardwalk/model"
	"github.com/cardwalk/cardwalk/model/doc"
)

// Hit is a resource or a tool that fits a question.
type Hit struct {
	model.Spot
	Words []string // that matched, as the site writes them, in lower case
	score float64
	terms []float32 // how strongly each of the question's terms occurs
}

// How much a word counts, by where it stands.
const (
	inName        = 3
	inLabel       = 2
	inDescription = 1
	// A word that only starts with what was typed counts for this share.
	asPrefix = 0.5
)

const maxTerms = 32

// term is one word of the question.
type term struct{ typed, stem string }

type ranker struct {
	terms []term
	stems map[string]string
	// What each document says of itself, which all entries that list it share.
	documents map[*doc.Content]Hit
}

// Rank returns what fits a question, the best first. The scoring is BM25's, without its regard for length.
func Rank(r *model.Report, question string) (hits []Hit) {
	k := ranker{terms: termsOf(question), stems: map[string]string{}, documents: map[*doc.Content]Hit{}}
	all, holders := 0.0, make([]float64, len(k.terms))
	for s := range r.Spots() {
		if s.Node.Entry == nil && s.Node.Kind == doc.KindCatalog {
			continue
		}
		all++
		if hit := k.read(s); hit.terms != nil {
			hits = append(hits, hit)
			for i, weight := range hit.terms {
				holders[i] += float64(min(1, 2*weight))
			}
		}
	}
	for i := range hits {
		matched := 0.0
		for j, weight := range hits[i].terms {
			const saturation = 1.5
			rarity := math.Log(1 + (all-holders[j]+0.5)/(holders[j]+0.5))
			hits[i].score += rarity * float64(weight/(weight+saturation))
			matched += float64(min(1, 2*weight))
		}
		hits[i].score *= matched // two of the words count for more than one twice
	}
	slices.SortStableFunc(hits, func(a, b Hit) int { return cmp.Compare(b.score, a.score) })
	return hits
}

func termsOf(question string) (terms []term) {
	var all []term
	for word := range words(question) {
		t := term{word, english.Stem(word, true)}
		if len(all) == maxTerms || slices.ContainsFunc(all, func(other term) bool { return other.stem == t.stem }) {
			continue
		}
		all = append(all, t)
		if !english.IsStopWord(word) {
			terms = append(terms, t)
		}
	}
	if terms == nil { // there is nothing but small words to go by
		return all
	}
	return terms
}

func partsWords(r rune) bool {
	return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !unicode.IsMark(r)
}

// words iterates over a text's words in lower case. getTideTable is three, and itself.
func words(s string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for word := range strings.FieldsFuncSeq(s, partsWords) {
			start, before := 0, rune(0)
			for i, r := range word {
				if unicode.IsUpper(r) && unicode.IsLower(before) {
					if !yield(strings.ToLower(word[start:i])) {
						return
					}
					start = i
				}
				before = r
			}
			if start > 0 && !yield(strings.ToLower(word[start:])) || !yield(strings.ToLower(word)) {
				return
			}
		}
	}
}

func (k *ranker) read(s model.Spot) (hit Hit) {
	n := s.Node
	if s.IsItem {
		item := n.Item(s.Index)
		k.scan(&hit, inName, item.Name)
		k.scan(&hit, inLabel, item.Examples...)
		k.scan(&hit, inDescription, item.Description)
	} else {
		hit = k.document(n.Content)
		k.scan(&hit, inName, n.Name)
		if e := n.Entry; e != nil {
			k.scan(&hit, inLabel, slices.Concat(e.Tags, e.Queries(), e.Capabilities())...)
			k.scan(&hit, inDescription, e.Description, e.ShortName(), e.Publisher())
		}
	}
	hit.Spot = s
	return hit
}

func (k *ranker) document(c *doc.Content) Hit {
	hit, known := k.documents[c]
	if c != nil && !known {
		k.scan(&hit, inLabel, c.Tags...)
		k.scan(&hit, inDescription, c.Name, c.Description)
		k.documents[c] = hit
	}
	return Hit{Words: slices.Clone(hit.Words), terms: slices.Clone(hit.terms)}
}

func (k *ranker) scan(hit *Hit, weight float32, texts ...string) {
	for _, s := range texts {
		for word := range words(s) {
			for i, t := range k.terms {
				shown, share := k.fit(t, word)
				if share == 0 {
					continue
				}
				if hit.terms == nil {
					hit.terms = make([]float32, len(k.terms))
				}
				hit.terms[i] += weight * share
				if len(hit.Words) < maxTerms && !slices.Contains(hit.Words, shown) {
					hit.Words = append(hit.Words, shown)
				}
			}
		}
	}
}

// fit says which part of a word fits a term, and how well.
func (k *ranker) fit(t term, word string) (string, float32) {
	const threeByteLetters = 0xe0
	switch {
	case t.typed[0] >= threeByteLetters && strings.Contains(word, t.typed): // in scripts that write no spaces
		return t.typed, 1
	case word[0] != t.typed[0]: // a stem keeps its first letter, and stemming is slow
		return "", 0
	}
	if k.stems[word] == "" {
		k.stems[word] = english.Stem(word, true)
	}
	switch {
	case k.stems[word] == t.stem:
		return word, 1
	case len(t.typed) >= 3 && strings.HasPrefix(word, t.typed):
		return word, asPrefix
	}
	return "", 0
}

// Resources returns each resource's best hit, be that on itself or on one of its items.
func Resources(r *model.Report, question string) []Hit {
	seen := map[*model.Node]bool{}
	return slices.DeleteFunc(Rank(r, question), func(hit Hit) bool {
		again := seen[hit.Node]
		seen[hit.Node] = true
		return again
	})
}

// Why says what matched.
func (h Hit) Why() string {
	why := strings.Join(h.Words, ", ")
	if h.IsItem {
		why += " in the " + h.Node.Noun(h.Index) + " " + h.Node.Item(h.Index).Name
	}
	return why
}

// Search returns up to limit of a report's entries, as a registry would.
func Search(r *model.Report, question string, limit int) (matches model.Matches) {
	hits := Resources(r, question)
	matches.Cut = len(hits) > limit
	for _, hit := range hits[:min(len(hits), limit)] {
		n := hit.Node
		e := *cmp.Or(n.Entry, &doc.Entry{Type: doc.MediaType(n.Kind.MediaType())})
		e.Name, e.URL, e.Description = n.Name, n.URL, n.Description()
		matches.Results = append(matches.Results, doc.Result{Entry: &e})
		matches.Why = append(matches.Why, hit.Why())
	}
	return matches
}
