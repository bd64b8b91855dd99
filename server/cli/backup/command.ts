import { Command } from "commander";

export function backupCommand(): Command {
  return new Command("backup")
    .description("Write the whole database to a file. The server can keep running")
    .argument("<file>", "where to write it, such as proofrun.backup.gz")
    .option("--no-key", "leave out the data directory's secret key")
    .action(async (file: string, flags: { key: boolean }) => (await import("./actions.ts")).writeBackup(file, flags));
}

export function restoreCommand(): Command {
  return new Command("restore")
    .description("Fill an empty data directory, or the empty database at DATABASE_URL, from a backup")
    .argument("<file>", "a file that `proofrun backup` wrote")
    .option("--new-key", "go on without the backup's secret key, which drops models' credentials and webhooks")
    .action(async (file: string, flags: { newKey?: boolean }) =>
      (await import("./actions.ts")).restoreBackup(file, flags),
    );
}
