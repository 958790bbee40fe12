package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/orderd/orderd/client"
	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/serving/apikey"
	"github.com/orderd/orderd/internal/serving/httpapi"
	"github.com/orderd/orderd/internal/tools/config"
)

const whereKeysLive = `

With --keys-file it works on that file, which a running orderd reads again on SIGHUP.
Otherwise it works on the store's keys, through the service at --url, and needs an admin key.`

// keyFlags say which keys are meant.
type keyFlags struct {
	file    string
	service remoteService
	tenant  domain.Tenant
}

func (f *keyFlags) addFlags(cmd *cobra.Command, tenantUsage string) *cobra.Command {
	cmd.Flags().Var((*tenantValue)(&f.tenant), "tenant", tenantUsage)
	cmd.Flags().StringVar(&f.file, "keys-file", "", "the file of API keys; key new makes it if it is missing")
	f.service.addFlags(cmd.Flags(), adminKeyUsage)
	// This runs before variables and the config file are applied, so that
	// a keys file from either cannot stand in for the service that somebody has typed.
	cmd.Args = cobra.MatchAll(cmd.Args, func(cmd *cobra.Command, _ []string) error {
		flags := cmd.Flags()
		if flags.Changed("url") || flags.Changed("api-key") {
			return flags.Set("keys-file", f.file)
		}
		return nil
	})
	return cmd
}

func (f *keyFlags) check() error {
	if f.file == "" && f.service.apiKey == "" {
		return errors.New("name the file with --keys-file, or give an admin key with --api-key for the keys in the store")
	}
	return nil
}

func newKeyCommand() *cobra.Command {
	key := &cobra.Command{Use: "key", Short: "Manage API keys", Args: noArgs, RunE: showHelp}
	key.AddCommand(newKeyNewCommand(), newKeyListCommand(), newKeyRevokeCommand())
	return key
}

func newKeyNewCommand() *cobra.Command {
	var (
		flags keyFlags
		grant apikey.Grant
	)
	cmd := &cobra.Command{
		Use:   "new",
		Short: "Print a new API key, and keep its hash",
		Long:  "Print a new API key, and keep its hash. The key itself is not kept, and cannot be shown again." + whereKeysLive,
		Args:  noArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			grant.Tenant = flags.tenant
			secret, err := flags.create(cmd.Context(), grant)
			if err == nil {
				_, err = fmt.Fprintln(cmd.OutOrStdout(), secret)
			}
			return err
		},
	}
	cmd.Flags().BoolVar(&grant.ReadOnly, "read-only", false, "let the key read and not write")
	cmd.Flags().BoolVar(&grant.Public, "public", false, "make a key that may be printed in a page, for the routes under /v1/public alone")
	cmd.Flags().BoolVar(&grant.Admin, "admin", false,
		"make a key for the admin routes, which has no tenant and lives in the keys file")
	cmd.Flags().StringVar(&grant.Name, "name", "", "what events and the access log call the key")
	return flags.addFlags(cmd, "the tenant that the key belongs to; without keys, data belongs to the tenant default")
}

func (f *keyFlags) create(ctx context.Context, grant apikey.Grant) (secret string, err error) {
	if grant.Tenant == "" && !grant.Admin {
		return "", errors.New("name the key's tenant with --tenant, or make it --admin, and name the file with --keys-file")
	}
	if err := f.check(); err != nil {
		return "", err
	}
	switch {
	case f.file != "":
		return apikey.Add(f.file, grant)
	case grant.Admin:
		return "", errors.New("an admin key lives in the keys file: name it with --keys-file")
	}
	admin, err := f.service.connectAsAdmin(ctx)
	if err != nil {
		return "", err
	}
	request := client.KeyRequest{Name: grant.Name, ReadOnly: grant.ReadOnly, Public: grant.Public}
	made, err := admin.CreateKey(ctx, string(f.tenant), request)
	return made.Secret, err
}

func newKeyListCommand() *cobra.Command {
	var flags keyFlags
	cmd := flags.addFlags(&cobra.Command{
		Use:   "list",
		Short: "List API keys, without their secrets",
		Long:  "List API keys, without their secrets." + whereKeysLive,
		Args:  noArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			keys, err := flags.list(cmd.Context())
			if err != nil {
				return err
			}
			rows := [][]string{{"ID", "TENANT", "READ_ONLY", "SOURCE", "CREATED", "PUBLIC", "NAME"}}
			for _, k := range keys {
				tenant := cmp.Or(k.Tenant, "(admin)")
				readOnly, public := strconv.FormatBool(k.ReadOnly), strconv.FormatBool(k.Public)
				rows = append(rows, []string{k.ID, tenant, readOnly, k.Source, timeCell(k.CreatedAt), public, k.Name})
			}
			return printTable(cmd.OutOrStdout(), rows)
		},
	}, "only this tenant's keys")
	config.OnlyTyped(cmd.Flags(), "tenant")
	return cmd
}

func (f *keyFlags) list(ctx context.Context) (rows []client.Key, err error) {
	if err := f.check(); err != nil {
		return nil, err
	}
	if f.file != "" {
		return f.listFile()
	}
	admin, err := f.service.connectAsAdmin(ctx)
	if err != nil {
		return nil, err
	}
	if f.tenant != "" {
		return appendKeys(ctx, nil, admin, string(f.tenant))
	}
	for tenant, err := range admin.Tenants(ctx) {
		if err != nil {
			return nil, err
		}
		if rows, err = appendKeys(ctx, rows, admin, tenant.Name); err != nil {
			return nil, err
		}
	}
	return rows, nil
}

func appendKeys(ctx context.Context, keys []client.Key, admin *client.Client, tenant string) ([]client.Key, error) {
	for key, err := range admin.Keys(ctx, tenant) {
		if err != nil {
			return nil, err
		}
		keys = append(keys, key)
	}
	return keys, nil
}

func (f *keyFlags) listFile() (rows []client.Key, err error) {
	keys, err := apikey.ListFile(f.file)
	for _, k := range keys {
		if f.tenant == "" || k.Tenant == f.tenant {
			rows = append(rows, httpapi.ShowKey(&k))
		}
	}
	return rows, err
}

func newKeyRevokeCommand() *cobra.Command {
	var (
		flags        keyFlags
		keepWebhooks bool
	)
	cmd := &cobra.Command{
		Use:   "revoke ID",
		Short: "Revoke an API key",
		Long: "Revoke the API key that has this ID, which orderd key list shows.\n" +
			"The webhooks that it made, or whose URL it set, are disabled, and keep their cursors." + whereKeysLive,
		Args: oneArg("give the key's ID"),
		RunE: func(cmd *cobra.Command, args []string) error {
			err := flags.revoke(cmd.Context(), args[0], keepWebhooks)
			if err == nil && flags.file != "" {
				fmt.Fprintln(cmd.ErrOrStderr(), "the key has left the file, and works on each running instance until that gets SIGHUP")
			}
			return err
		},
	}
	cmd.Flags().BoolVar(&keepWebhooks, "keep-webhooks", false, "leave the webhooks of a key in the store running")
	config.OnlyTyped(cmd.Flags(), "keep-webhooks")
	return flags.addFlags(cmd, "the tenant that the key belongs to; needed for a key in the store")
}

func (f *keyFlags) revoke(ctx context.Context, id string, keepWebhooks bool) error {
	if err := f.check(); err != nil {
		return err
	}
	switch {
	case f.file != "" && keepWebhooks:
		return errors.New("--keep-webhooks is for a key in the store: revoke this one without it, " +
			"and then resume its webhooks with another key, which loses no event")
	case f.file != "":
		return apikey.Remove(f.file, id)
	case f.tenant == "":
		return errors.New("name the key's tenant with --tenant")
	}
	admin, err := f.service.connectAsAdmin(ctx)
	if err != nil {
		return err
	}
	if keepWebhooks {
		return admin.RetireKey(ctx, string(f.tenant), id)
	}
	return admin.RevokeKey(ctx, string(f.tenant), id)
}
