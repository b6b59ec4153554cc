package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/charmbracelet/x/term"
	"github.com/spf13/cobra"

	"github.com/cardwalk/cardwalk/fetch"
	"github.com/cardwalk/cardwalk/model"
	"github.com/cardwalk/cardwalk/model/about"
	"github.com/cardwalk/cardwalk/model/connect"
	"github.com/cardwalk/cardwalk/ui/report"
)

type showFlags struct {
	walkFlags
	format, client string
}

func clientIDs() (ids []string) {
	for _, c := range connect.Clients {
		ids = append(ids, c.ID)
	}
	return ids
}

func showCommand() *cobra.Command {
	var flags showFlags
	cmd := &cobra.Command{
		Use:   "show TARGET [NAME]",
		Short: "Say what a site offers, or show one thing in full",
		Long: `show prints what the explorer's detail pane shows: a site's resources, a card, a tool's
whole contract or a skill's text. NAME is an identifier, its last part, a display name, a
tool's name, SERVER/TOOL, or an operation as 'GET /path' or by its operationId.

Exit status: 0 whatever is wrong with the site, 2 if it could not be read or the call was wrong.`,
		Example: `  cardwalk show example.com
  cardwalk show example.com high_water --probe
  cardwalk show example.com tides --client vscode`,
		SuggestFor: []string{"list", "describe", "info"},
		Args:       targetAndName,
		RunE:       flags.run,
	}
	flags.addTarget(cmd)
	flags.addProbe(cmd)
	flags.addRecord(cmd)
	cmd.Flags().StringVar(&flags.format, "format", "text", "its `FORM`: "+strings.Join(report.ThingFormats, ", "))
	cmd.Flags().StringVar(&flags.client, "client", "",
		"print only the settings that connect a `CLIENT`: "+strings.Join(clientIDs(), ", "))
	completeWith(cmd, "format", report.ThingFormats)
	completeWith(cmd, "client", clientIDs())
	return cmd
}

func (f *showFlags) run(cmd *cobra.Command, args []string) error {
	switch {
	case !slices.Contains(report.ThingFormats, f.format):
		return fmt.Errorf("show has no format %q; choose one of %s", f.format, strings.Join(report.ThingFormats, ", "))
	case f.client != "" && cmd.Flags().Changed("format"):
		return errors.New("--client prints settings in the client's own form, so it takes no --format")
	case f.client != "" && !slices.Contains(clientIDs(), f.client):
		return fmt.Errorf("there is no client %q; choose one of %s", f.client, strings.Join(clientIDs(), ", "))
	}
	target, o, err := f.open(cmd, args[0])
	if err != nil {
		return err
	}
	r := fetch.Read(cmd.Context(), target, o)
	name := strings.Join(args[1:], "")
	if err := unread(r); err != nil {
		return err
	}
	if f.client != "" {
		return f.settings(cmd, r, name)
	}
	return report.WriteNamed(cmd.OutOrStdout(), r, name, f.format, columnsOf(cmd.OutOrStdout()))
}

// settings prints how to connect to the server that is named, or else to the only one.
func (f *showFlags) settings(cmd *cobra.Command, r *model.Report, name string) error {
	server, err := about.Server(r, name)
	if err != nil {
		return err
	}
	client := connect.Clients[slices.Index(clientIDs(), f.client)]
	settings, err := client.Settings(server)
	if err != nil {
		return err
	}
	for _, remark := range append([]string{client.Where}, settings.Remarks...) {
		tell(cmd.ErrOrStderr(), remark)
	}
	_, err = fmt.Fprintln(cmd.OutOrStdout(), settings.Text)
	return err
}

// columnsOf returns a terminal's width, and 0 for anything else.
func columnsOf(out io.Writer) (columns int) {
	if file, is := out.(*os.File); is {
		columns, _, _ = term.GetSize(file.Fd())
	}
	return columns
}
