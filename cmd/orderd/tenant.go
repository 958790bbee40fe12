package main

import (
	"fmt"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/orderd/orderd/domain"
)

func newTenantCommand() *cobra.Command {
	var service remoteService
	list := &cobra.Command{
		Use:   "list",
		Short: "List the tenants that have data or a key",
		Args:  noArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			admin, err := service.connectAsAdmin(cmd.Context())
			if err != nil {
				return err
			}
			rows := [][]string{{"TENANT", "STATUS", "EVENTS", "LAST_ACTIVITY"}}
			for t, err := range admin.Tenants(cmd.Context()) {
				if err != nil {
					return err
				}
				rows = append(rows, []string{t.Name, t.Status, strconv.FormatUint(t.Events, 10), timeCell(t.LastActivity)})
			}
			return printTable(cmd.OutOrStdout(), rows)
		},
	}
	remove := &cobra.Command{
		Use:   "delete TENANT",
		Short: "Revoke a tenant's stored keys, and erase its data and webhooks",
		Long: `Revoke a tenant's stored keys, and erase its data, webhooks and mirror rows. That cannot be undone.

The service erases in the background, and goes on after a crash. The tenant leaves orderd tenant list when it has ended.`,
		Args: oneArg("name the tenant to delete"),
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := domain.Tenant(args[0]).Check(); err != nil {
				return err
			}
			admin, err := service.connectAsAdmin(cmd.Context())
			if err != nil {
				return err
			}
			err = admin.DeleteTenant(cmd.Context(), args[0])
			if err == nil {
				fmt.Fprintf(cmd.ErrOrStderr(),
					"tenant %s is being deleted, and leaves orderd tenant list when that has ended\n", args[0])
			}
			return err
		},
	}
	service.addFlags(list.Flags(), adminKeyUsage)
	service.addFlags(remove.Flags(), adminKeyUsage)
	tenant := &cobra.Command{
		Use:   "tenant",
		Short: "List and delete tenants, through a running service",
		Args:  noArgs,
		RunE:  showHelp,
	}
	tenant.AddCommand(list, remove)
	return tenant
}
