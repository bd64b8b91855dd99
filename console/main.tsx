import "@fontsource-variable/inter/wght.css";
import "@mantine/core/styles.css";
import "@mantine/notifications/styles.css";
import "./shell/styles.css";
import { MantineProvider } from "@mantine/core";
import { Notifications } from "@mantine/notifications";
import { createRoot } from "react-dom/client";
import { RouterProvider } from "react-router";
import { Provider } from "urql";
import { client } from "./api/client.ts";
import { router } from "./routes.tsx";
import { theme, variables } from "./shell/theme.ts";

createRoot(document.getElementById("root") as HTMLElement).render(
  <MantineProvider theme={theme} cssVariablesResolver={variables} defaultColorScheme="auto">
    {/* On the right they would cover the buttons of a drawer or a form. */}
    <Notifications position="bottom-left" />
    <Provider value={client}>
      <RouterProvider router={router} />
    </Provider>
  </MantineProvider>,
);
