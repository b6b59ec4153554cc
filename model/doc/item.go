package doc

import (
	"github.com/cardwalk/cardwalk/model/jsondoc"
	"github.com/cardwalk/cardwalk/model/trust"
)

// Item is a tool, a skill, an operation or a link.
type Item struct {
	Name, Description string
	ID                string // an operation's
	Raw               []byte // its own JSON, unless that has been dropped
	Tokens            int32  // roughly what a tool costs a model
	Effect            Effect
	Sort              Sort
	Examples          []string
	Link              *Link
}

// Sort is which of an MCP server's lists an item is from. Any other document's items count as tools.
type Sort uint8

// The sorts.
const (
	Tool Sort = iota
	Prompt
	Resource
	Template
)

func (s Sort) String() string {
	return [...]string{"tool", "prompt", "resource", "resource template"}[s]
}

// Effect is what a tool says that it does to the world.
type Effect uint8

// The effects.
const (
	Unstated Effect = iota
	ReadOnly
	Destructive
)

// Link is a file that an index vouches for.
type Link struct {
	URL          string
	Type         MediaType // what the index says that it is
	Digest       trust.Digest
	At, DigestAt jsondoc.Place
	Lacks        []string // the members of its item that the file can supply
}
