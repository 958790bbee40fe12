package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/orderd/orderd/internal/apikey"
)

func newKeyCommand() *cobra.Command {
	var (
		grant apikey.Grant
		file  string
	)
	create := &cobra.Command{
		Use:   "new",
		Short: "Print a new API key, and add its hash to the keys file",
		Long:  "Print a new API key, and add its hash to the keys file. The key is not stored, and cannot be shown again.\nA running orderd reads the file again on SIGHUP.",
		Args:  noArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if grant.Tenant == "" || file == "" {
				return errors.New("name the key's tenant with --tenant, and the file with --keys-file")
			}
			key, err := apikey.Add(file, grant)
			if err == nil {
				_, err = fmt.Fprintln(cmd.OutOrStdout(), key)
			}
			return err
		},
	}
	create.Flags().StringVar((*string)(&grant.Tenant), "tenant", "", "the tenant that the key belongs to; without keys, data belongs to the tenant default")
	create.Flags().BoolVar(&grant.ReadOnly, "read-only", false, "let the key read and not write")
	create.Flags().StringVar(&file, "keys-file", "", "the file of API keys; made if it is missing")

	key := &cobra.Command{Use: "key", Short: "Manage API keys", Args: noArgs, RunE: showHelp}
	key.AddCommand(create)
	return key
}
