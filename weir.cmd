@echo off
rem Runs Weir's command line on the JDK of JAVA_HOME, or else of PATH, which must be 25 or later.
rem It builds the jar if there is none. After a change to the sources, delete cli\target\weir.jar.
rem WEIR_JAVA_OPTIONS adds options for the JVM, such as -Xmx128m.
setlocal
set "jar=%~dp0cli\target\weir.jar"
set "java=java"
if defined JAVA_HOME set "java=%JAVA_HOME%\bin\java"

if exist "%jar%" goto run
echo Building Weir... 1>&2
call "%~dp0mvnw.cmd" -B -q -f "%~dp0pom.xml" -Dquick -Dmaven.test.skip -pl cli -am package 1>&2
if errorlevel 1 exit /b 1

:run
"%java%" --sun-misc-unsafe-memory-access=allow %WEIR_JAVA_OPTIONS% -jar "%jar%" %*
exit /b %errorlevel%
