// The tools for claims. No tool runs a command: evidence comes from `selvedge run` in the agent's own shell.
export { checkpoint as checkpointTool } from '../claims/checkpoint.ts';
export { resume as resumeTool } from '../claims/resume.ts';
