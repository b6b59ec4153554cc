package main

import (
	"github.com/spf13/cobra"

	"github.com/cardwalk/cardwalk/ui/mcpserver"
)

func mcpCommand() *cobra.Command {
	var flags walkFlags
	cmd := &cobra.Command{
		Use:   "mcp",
		Short: "Serve cardwalk's abilities over MCP, on standard input and output",
		Long: `mcp offers the tools discover, describe, validate_card, validate_catalog, generate_card,
search and schema. They read no local file, and reach no private address unless
--allow-private is given.`,
		Example: `  {"mcpServers": {"cardwalk": {"command": "cardwalk", "args": ["mcp"]}}}`,
		Args:    exactly(0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			o, err := flags.options()
			if err != nil {
				return err
			}
			return mcpserver.Serve(cmd.Context(), cmd.InOrStdin(), cmd.OutOrStdout(), o)
		},
	}
	flags.addNetwork(cmd)
	return cmd
}
