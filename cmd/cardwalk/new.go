package main

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/cardwalk/cardwalk/fetch"
	"github.com/cardwalk/cardwalk/fetch/compose"
	"github.com/cardwalk/cardwalk/model/author"
	"github.com/cardwalk/cardwalk/model/doc"
	"github.com/cardwalk/cardwalk/model/rules"
	"github.com/cardwalk/cardwalk/model/text"
)

func newCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "new",
		Short: "Write a sound card, a catalog, or a host's settings",
		Example: `  cardwalk new card --endpoint https://example.com/mcp --description "Tide tables."
  cardwalk new catalog ./public --origin https://example.com`,
		SuggestFor: []string{"init", "generate"},
		Args:       cobra.ArbitraryArgs,
		RunE: func(cmd *cobra.Command, args []string) error {
			cmd.SuggestionsMinimumDistance = 2
			return cmp.Or(mistypedCommand(cmd, strings.Join(args, " ")), errors.New(
				"expected `cardwalk new card`, `cardwalk new catalog TARGET` or `cardwalk new headers TARGET`"))
		},
	}
	cmd.AddCommand(newCardCommand(), newCatalogCommand(), newHeadersCommand())
	return cmd
}

func newCardCommand() *cobra.Command {
	var (
		walk         walkFlags
		output       outputFlags
		card         author.Card
		endpoint     string
		tools        []string
		authRequired bool
	)
	cmd := &cobra.Command{
		Use:   "card",
		Short: "Write an MCP server card, from flags or from a running server",
		Example: `  cardwalk new card --name com.example/tides --version 1.0.0 --description "Tide tables." \
    --url https://example.com/mcp
  cardwalk new card --endpoint http://localhost:3000/mcp --url https://example.com/mcp \
    --description "Tide tables."
  cardwalk new card --dialect community --name tides --version 1.0.0 --description "Tide tables." \
    --tool "high_water=The next high water."`,
		Args: exactly(0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			o, err := walk.options()
			if err != nil {
				return err
			}
			for _, tool := range tools {
				at := strings.IndexAny(tool+"=", "=:")
				card.Tools = append(card.Tools, author.Tool{
					Name: strings.TrimSpace(tool[:at]), Description: strings.TrimSpace(tool[min(at+1, len(tool)):]),
				})
			}
			if cmd.Flags().Changed("auth-required") {
				card.AuthRequired = &authRequired
			}
			written, err := compose.Card(cmd.Context(), card, endpoint, o)
			return output.deliver(cmd, written, err)
		},
	}
	f := cmd.Flags()
	f.StringVar(&endpoint, "endpoint", "",
		"the `URL` of a running server, whose name, version and tools fill in what is not given")
	f.StringVar(&card.Dialect, "dialect", author.Current, "current (SEP-2127), or community, which lists its tools")
	f.StringVar(&card.Name, "name", "", "the server's name; in the current dialect, like com.example/tides")
	f.StringVar(&card.Title, "title", "", "current dialect: a name for people")
	f.StringVar(&card.Description, "description", "", "what the server does")
	f.StringVar(&card.Version, "version", "", "the server's version")
	f.StringVar(&card.URL, "url", "", "the public `URL` at which the server runs")
	f.StringVar(&card.Transport, "transport", "", "streamable-http or sse; community: stdio, http or both")
	f.StringVar(&card.Website, "website", "", "the `URL` of its home page")
	f.StringVar(&card.Repository, "repository", "", "the `URL` of its source code")
	f.StringArrayVar(&tools, "tool", nil, "community: a tool, as `NAME=DESCRIPTION`; may be repeated")
	f.StringVar(&card.Author, "author", "", "community: who made it")
	f.StringSliceVar(&card.Categories, "category", nil, "community: a `TAG`; may be repeated")
	f.StringVar(&card.Pricing, "pricing", "", "community: "+strings.Join(doc.CommunityPricing, ", "))
	f.BoolVar(&authRequired, "auth-required", false, "community: whether it needs sign-in")
	completeWith(cmd, "dialect", []string{author.Current, author.Community})
	completeWith(cmd, "pricing", doc.CommunityPricing)
	walk.addNetwork(cmd)
	walk.addHeader(cmd)
	output.add(cmd)
	return cmd
}

func newCatalogCommand() *cobra.Command {
	var walk walkFlags
	var output outputFlags
	var name string
	var update bool
	cmd := &cobra.Command{
		Use:   "catalog TARGET",
		Short: "Write a catalog of the cards, skills and API descriptions in a folder or on a site",
		Example: `  cardwalk new catalog ./public --origin https://example.com \
    --output public/.well-known/ai-catalog.json
  cardwalk new catalog ./public --update
  cardwalk new catalog example.com --name "Example Inc."`,
		Args: exactly(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			o, err := walk.options()
			if err != nil {
				return err
			}
			if update && (name != "" || output.path != "" || output.force) {
				return errors.New("--update changes the catalog that is there, " +
					"so it takes no --name, --output or --force")
			}
			if update {
				return updateCatalog(cmd, fetch.ParseTarget(args[0]), o)
			}
			written, err := compose.Catalog(cmd.Context(), fetch.ParseTarget(args[0]), name, o)
			return output.deliver(cmd, written, err)
		},
	}
	cmd.Flags().StringVar(&name, "name", "", "the publisher's name for people; the domain unless given")
	cmd.Flags().BoolVar(&update, "update", false,
		"add what is unlisted to the folder's catalog, bring its versions up to date, and keep all else")
	walk.addTarget(cmd)
	output.add(cmd)
	return cmd
}

func updateCatalog(cmd *cobra.Command, target fetch.Target, o fetch.Options) error {
	updated, err := compose.Update(cmd.Context(), target, o)
	for _, remark := range updated.Remarks {
		tell(cmd.ErrOrStderr(), remark)
	}
	if err != nil {
		return inFlags(err)
	}
	updated.Drafts.Write()
	var said []string
	for _, url := range updated.Added {
		said = append(said, "Added "+url)
	}
	if versions := updated.Made[rules.CardDrift]; versions > 0 {
		said = append(said, "Brought "+text.Count(versions, "version")+" up to date")
	}
	for _, f := range updated.Drafts.Files {
		if f.Problem != nil {
			return fmt.Errorf("%s stays as it was: %w", f.Name, f.Problem)
		}
		if f.Changed() {
			said = append(said, "Wrote "+f.Name)
		}
	}
	_, err = fmt.Fprintln(cmd.OutOrStdout(),
		text.CleanLines(cmp.Or(strings.Join(said, "\n"), "The catalog is up to date.")))
	return err
}

// inFlags rephrases an error about facts in terms of the flags that give them.
func inFlags(err error) error {
	wrong, ok := errors.AsType[*author.FieldError](err)
	if !ok {
		return err
	}
	toFlags := strings.NewReplacer("tools", "tool", "categories", "category", "_", "-")
	return fmt.Errorf("--%s: %s", toFlags.Replace(strings.Join(wrong.Fields, ", --")), wrong.Problem)
}
