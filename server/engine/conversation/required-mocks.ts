import type { FaultInfo } from "../../platform/core/fault.ts";
import type { Answer, ToolMock } from "../generation/types.ts";

/** A case whose required mock never reached the target has not tested what it was written for. */
export function unusedMockFault(toolMocks: ToolMock[], { transcript, toolCalls }: Answer): FaultInfo | null {
  const used = new Set(transcript.map(({ mock }) => mock));
  const index = toolMocks.findIndex(({ required }, index) => required && !used.has(index));
  const tool = toolMocks[index]?.tool;
  if (tool === undefined) return null;

  const hasResult = transcript.some(({ kind, subject }) => kind === "TOOL_RESULT" && subject === tool);
  const isCalled = toolCalls?.some(({ name }) => name === tool) ?? true;
  const cause = hasResult
    ? "Each call of it got another result. Check the mock's arguments, and the mocks before it."
    : isCalled
      ? "The target does not report what its calls were answered with, so there is no sign that the mock reached it."
      : "The target never called that tool. Word the case so that it does.";
  return {
    code: "MOCK_UNUSED",
    message: `The required mock of "${tool}" (number ${index + 1}) was never used, so the case proves nothing. ${cause}`,
  };
}
