package main

import (
	"cmp"
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"golang.org/x/net/http/httpguts"

	"github.com/cardwalk/cardwalk/cmd/cardwalk/demo"
	"github.com/cardwalk/cardwalk/fetch"
	"github.com/cardwalk/cardwalk/fetch/record"
	"github.com/cardwalk/cardwalk/fetch/signin"
	"github.com/cardwalk/cardwalk/fetch/web"
	"github.com/cardwalk/cardwalk/model/judge"
	"github.com/cardwalk/cardwalk/model/limits"
)

// walkFlags are the flags that become fetch.Options.
type walkFlags struct {
	timeout                             time.Duration
	set                                 *pflag.FlagSet
	recorder                            *record.Recorder
	dnsServer, origin, recordTo         string
	headers, ignore, remaps             []string
	allowPrivate, offline, probe, watch bool
}

func (f *walkFlags) addNetwork(cmd *cobra.Command) {
	flags := cmd.Flags()
	f.set = flags
	flags.DurationVar(&f.timeout, "timeout", limits.Timeout, "how long a request and its host may be silent")
	flags.BoolVar(&f.allowPrivate, "allow-private", false, "follow public documents' links to private addresses")
	flags.BoolVar(&f.offline, "offline", false, "ask no host but this machine: the rest is skipped")
	flags.StringArrayVar(&f.remaps, "remap", nil,
		"send what starts with one URL to another: `PUBLIC=LOCAL`; may be repeated")
	flags.StringVar(&f.dnsServer, "dns-server", "", "the `HOST:PORT` for every DNS look-up (or $CARDWALK_DNS_SERVER)")
}

func (f *walkFlags) addHeader(cmd *cobra.Command) {
	cmd.Flags().StringArrayVarP(&f.headers, "header", "H", nil,
		"send `'Name: value'` to the target's origin only; may be repeated")
}

func (f *walkFlags) addTarget(cmd *cobra.Command) {
	f.addNetwork(cmd)
	f.addHeader(cmd)
	cmd.Flags().StringVar(&f.origin, "origin", "", "the public `URL` that a folder or development server stands in for")
}

func (f *walkFlags) addProbe(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&f.probe, "probe", false, "also ask the endpoints that cards name; no tool is called")
}

func (f *walkFlags) addJudging(cmd *cobra.Command) {
	f.addTarget(cmd)
	f.addProbe(cmd)
	f.addIgnore(cmd)
}

func (f *walkFlags) addIgnore(cmd *cobra.Command) {
	cmd.Flags().StringArrayVar(&f.ignore, "ignore", nil,
		"leave out a `RULE`, or RULE=IDENTIFIER for one entry; may be repeated")
	completeWith(cmd, "ignore", ruleNames())
}

// options checks the flags, against each other and against the targets.
func (f *walkFlags) options(targets ...fetch.Target) (o fetch.Options, err error) {
	if f.timeout <= 0 {
		return o, errors.New("--timeout must be more than zero, such as 10s")
	}
	o = fetch.Options{Probe: f.probe, Poll: f.watch, SignIns: signin.UserStore(), Recorder: f.recorder}
	if f.recorder != nil && len(targets) > 1 {
		return o, errors.New("--record keeps one target; record each in a call of its own")
	}
	if f.set.Changed("timeout") {
		o.Silence = f.timeout
	}
	o.Settings = web.Settings{
		Network: web.System(f.dns()), Timeout: f.timeout, AllowPrivate: f.allowPrivate, Offline: f.offline,
	}
	if f.origin != "" {
		o.Origin, err = fetch.ParseOrigin(f.origin)
		if err != nil {
			return o, fmt.Errorf("--origin: %w", err)
		}
	}
	for _, typed := range f.remaps {
		remap, err := fetch.ParseRemap(typed)
		if err != nil {
			return o, fmt.Errorf("--remap: %w", err)
		}
		o.Remaps = append(o.Remaps, remap)
	}
	o.Ignore, err = parseIgnores(f.ignore)
	if err != nil {
		return o, fmt.Errorf("--ignore: %w", err)
	}
	o.Header, err = parseHeaders(f.headers)
	if err != nil {
		return o, err
	}
	for _, t := range targets {
		if len(o.Header) > 0 && o.HeaderOrigin(t) != o.HeaderOrigin(targets[0]) {
			return o, errors.New("--header goes to one origin, and the targets are on several; " +
				"check them in separate calls")
		}
	}
	return o, nil
}

// open returns one target with its options. "demo" is the built-in site.
func (f *walkFlags) open(cmd *cobra.Command, given string) (fetch.Target, fetch.Options, error) {
	o, err := f.options()
	switch {
	case err != nil:
		return fetch.Target{}, o, err
	case isDemo(given):
		return demo.Start(cmd.Context(), o)
	}
	return parseTarget(cmd, given), o, nil
}

// caller opens a target. It must be closed.
func (f *walkFlags) caller(cmd *cobra.Command, given string) (*fetch.Caller, fetch.Options, error) {
	target, o, err := f.open(cmd, given)
	if err != nil {
		return nil, o, err
	}
	o.Interactive = atTerminal(cmd)
	return fetch.NewCaller(cmd.Context(), target, o), o, nil
}

// isDemo leaves a file or folder its name.
func isDemo(given string) bool {
	_, err := os.Stat(given)
	return given == demo.Name && err != nil
}

func (f *walkFlags) dns() string {
	server := cmp.Or(f.dnsServer, os.Getenv("CARDWALK_DNS_SERVER"))
	if _, _, err := net.SplitHostPort(server); err != nil && server != "" {
		return net.JoinHostPort(strings.Trim(server, "[]"), "53")
	}
	return server
}

func parseIgnores(values []string) (all []judge.Ignore, err error) {
	for _, value := range values {
		parts := []string{value}
		if !strings.Contains(value, "=") { // an identifier may have commas of its own
			parts = strings.Split(value, ",")
		}
		for _, part := range parts {
			ignore, err := judge.ParseIgnore(part)
			if err != nil {
				return nil, err
			}
			all = append(all, ignore)
		}
	}
	return all, nil
}

func parseHeaders(values []string) (http.Header, error) {
	header := http.Header{}
	for _, line := range values {
		name, value, found := strings.Cut(line, ":")
		name, value = strings.TrimSpace(name), strings.TrimSpace(value)
		if !found || !httpguts.ValidHeaderFieldName(name) || !httpguts.ValidHeaderFieldValue(value) {
			// The line is not repeated, since it may hold a secret.
			return nil, errors.New("--header must be 'Name: value', on one line")
		}
		header.Add(name, value)
	}
	return header, nil
}
