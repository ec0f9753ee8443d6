import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { rootCertificates } from "node:tls";
import { describe, expect, it, onTestFinished } from "vitest";
import { readRegistryConfig } from "../../adapters/sandbox/registry.ts";
import { localProvider, temporaryFolder } from "./local-provider.ts";

const pem = (kind: string, body: string) => `-----BEGIN ${kind}-----\n${body}\n-----END ${kind}-----\n`;

function userWith(npmrc: string) {
  const HOME = temporaryFolder();
  writeFileSync(join(HOME, ".npmrc"), npmrc);
  return { HOME, npm_config_globalconfig: join(HOME, "absent") };
}

describe("the package registry", () => {
  it("installs a real package, and stays out of the lockfile", async () => {
    const sandbox = await localProvider({ registry: await readRegistryConfig(process.env) }).start();
    const result = await sandbox.exec(`npm install is-number@7.0.0 && node -p 'require("is-number")(7)'`);
    expect(result.output).toMatch(/true\n$/);
    expect(String(await sandbox.readFile("package-lock.json"))).not.toContain("resolved");
  });

  it("is reached on the host's loopback, for a scope too, without the user's credentials", async () => {
    const requests: string[] = [];
    const server = createServer((request, response) => {
      requests.push(`${request.url} ${request.headers.authorization}`);
      response.end(JSON.stringify({ "dist-tags": { latest: "1.2.3" }, versions: { "1.2.3": { version: "1.2.3" } } }));
    });
    await once(server.listen(0, "127.0.0.1"), "listening");
    onTestFinished(() => void server.close());
    const host = `127.0.0.1:${(server.address() as AddressInfo).port}`;
    const npmrc = `registry=http://me:hunter2@${host}/all/\n@my-team:registry=http://${host}/team/\n//${host}/:_authToken=hunter2`;
    const registry = await readRegistryConfig(userWith(npmrc));
    expect(registry).toEqual({
      urls: { registry: `http://${host}/all/`, "@my-team:registry": `http://${host}/team/` },
      certificates: "",
    });

    const sandbox = await localProvider({ registry }).start();
    expect((await sandbox.exec("npm view a version; npm view @my-team/b version")).output).toBe("1.2.3\n1.2.3\n");
    expect(requests).toEqual(["/all/a undefined", "/team/@my-team%2fb undefined"]);
  });

  it("is read as npm reads it: quotes, comments, variables, and the environment last", async () => {
    const user = {
      ...userWith(`; registry=http://no/\r\nregistry = "http://$\{NAME}/npm/" # work\r\n`),
      NAME: "packages.test",
    };
    expect((await readRegistryConfig(user)).urls).toEqual({ registry: "http://packages.test/npm/" });
    const overridden = await readRegistryConfig({ ...user, NPM_CONFIG_REGISTRY: "http://other.test" });
    expect(overridden.urls).toEqual({ registry: "http://other.test/" });
    await expect(readRegistryConfig(userWith("registry=nonsense"))).rejects.toMatchObject({ code: "invalid_config" });
  });

  it("brings its certificates, and nothing else from their files", async () => {
    const folder = temporaryFolder();
    writeFileSync(join(folder, "npm.pem"), pem("CERTIFICATE", "AAAA") + pem("PRIVATE KEY", "BBBB"));
    writeFileSync(join(folder, "node.pem"), `${rootCertificates[0]}\n${pem("CERTIFICATE", "CCCC")}`);
    const env = { ...userWith(`cafile=${folder}/npm.pem`), NODE_EXTRA_CA_CERTS: join(folder, "node.pem") };
    expect((await readRegistryConfig(env)).certificates).toBe(pem("CERTIFICATE", "AAAA") + pem("CERTIFICATE", "CCCC"));
  });
});
